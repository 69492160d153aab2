import { Button, UnstyledButton } from '@mantine/core'
import { IconArrowNarrowDown, IconArrowNarrowUp, IconArrowsSort } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { keyIn, useParams } from '../../app/address.ts'
import { IconButton } from '../IconButton.tsx'
import { MenuButton, openMenu } from '../popup-menu.tsx'
import classes from './ListBar.module.css'
import type { Selection } from './selection.ts'
import { RowCheckbox } from './RowCheckbox.tsx'

const MAX_BUTTONS = 3

interface Props<Row> {
  readonly selection?: Selection<Row>
  readonly total: number
  /** Shown while nothing is selected. */
  readonly children: ReactNode
}

/** The strip above a list. With a selection, it offers what can be done to it. */
export function ListBar<Row>({ selection, total, children }: Props<Row>): ReactNode {
  const count = selection?.countAmong(total) ?? 0
  return (
    <div data-controls className={classes.bar}>
      {selection && (
        <RowCheckbox
          label="Select all"
          disabled={total === 0}
          checked={count > 0 && (count === total || 'partly')}
          onToggle={() => selection.setAll(count === 0)}
        />
      )}
      {selection && count > 0 ? (
        <>
          <b role="status">{count.toLocaleString('en')} selected</b>
          <div role="group" aria-label="With the selection" className={classes.actions}>
            {selection.menu.slice(0, MAX_BUTTONS).map(({ label, icon: Icon, run }) => (
              <Button
                key={label}
                size="xs"
                variant="default"
                title={label}
                leftSection={<Icon size={15} />}
                onClick={run}
              >
                {label}
              </Button>
            ))}
            {selection.menu.length > MAX_BUTTONS && (
              <MenuButton label="More for the selection" entries={() => selection.menu.slice(MAX_BUTTONS)} />
            )}
          </div>
        </>
      ) : (
        children
      )}
    </div>
  )
}

export interface Order<Key> {
  readonly sort: Key
  readonly descending: boolean
}

export function useOrder<Key extends string>(
  labels: Record<Key, string>,
): [Order<Key>, (order: Order<Key>) => void] {
  const [params, setParams] = useParams()
  return [
    { sort: keyIn(labels, params.sort), descending: params.order === 'descending' },
    ({ sort, descending }) =>
      setParams({ ...params, sort, order: descending ? 'descending' : '' }, 'replace'),
  ]
}

interface SortProps<Key extends string> {
  readonly labels: Record<Key, string>
  readonly order: Order<Key>
  readonly onChange: (order: Order<Key>) => void
}

/** Works like column headers: a second press turns the order round. In a narrow list it is a menu. */
export function SortButtons<Key extends string>({ labels, order, onChange }: SortProps<Key>): ReactNode {
  const Arrow = order.descending ? IconArrowNarrowDown : IconArrowNarrowUp
  const sorts = Object.keys(labels) as Key[]
  const choose = (sort: Key): void => onChange({ sort, descending: sort === order.sort && !order.descending })
  const entries = sorts.map((sort) => ({
    label: labels[sort],
    icon: sort === order.sort ? Arrow : IconArrowsSort,
    run: () => choose(sort),
  }))
  return (
    <div role="group" aria-label="Sort by" className={classes.sort}>
      <IconButton
        icon={IconArrowsSort}
        label="Sort"
        aria-haspopup="menu"
        onClick={(event) => openMenu(event, entries)}
      />
      {sorts.map((sort) => {
        const isUsed = sort === order.sort
        return (
          <UnstyledButton
            key={sort}
            aria-pressed={isUsed}
            title={
              isUsed
                ? order.descending
                  ? 'Descending'
                  : 'Ascending'
                : `Sort by ${labels[sort].toLowerCase()}`
            }
            onClick={() => choose(sort)}
          >
            {labels[sort]}
            <Arrow size={15} />
          </UnstyledButton>
        )
      })}
    </div>
  )
}
