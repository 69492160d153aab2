import { Anchor, Breadcrumbs, Text } from '@mantine/core'
import { IconChevronRight, IconRefresh } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import type { BrowsedEntry } from '../../shared/api/shelf.ts'
import { itemKey } from '../../shared/items.ts'
import { useCircle } from '../circles/current-circle.ts'
import { EmptyState } from '../components/EmptyState.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { Name } from '../components/Name.tsx'
import { Panel } from '../components/Page.tsx'
import { PagedList } from '../components/PagedList.tsx'
import { api } from '../connection/client.ts'
import { ItemRow } from './ItemRow.tsx'
import classes from './ShelfBrowser.module.css'

interface Place {
  readonly name: string
  /** A folder's id. Left out, it means the top of the shelf. */
  readonly id?: string
}

interface Props {
  /** Left out, it means the user's own shelf. */
  readonly peer?: string
  readonly start: Place
  /** Shown when there is nothing at `start`. */
  readonly empty?: ReactNode
  readonly controls: (entry: BrowsedEntry) => ReactNode
}

const EMPTY_FOLDER = <EmptyState title="Nothing here">This folder holds no shared files.</EmptyState>

export function ShelfBrowser({ peer, start, empty = EMPTY_FOLDER, controls }: Props): ReactNode {
  const circle = useCircle()
  const [trail, setTrail] = useState<Place[]>([])
  const [reloads, setReloads] = useState(0)
  const here = trail.at(-1) ?? start

  return (
    <Panel>
      <nav aria-label="Folder path" className={classes.bar}>
        <Breadcrumbs separator={<IconChevronRight size={14} />} separatorMargin={4} className={classes.trail}>
          {[start, ...trail].slice(0, -1).map(({ name }, depth) => (
            <Anchor
              key={depth}
              component="button"
              size="sm"
              truncate
              onClick={() => setTrail(trail.slice(0, depth))}
            >
              <Name>{name}</Name>
            </Anchor>
          ))}
          {/* The control that was used to get here is gone, so the keyboard goes on from the folder's name. */}
          <Text key={here.id} ref={focusIfLost} tabIndex={-1} fw={600} truncate aria-current="location">
            <Name>{here.name}</Name>
          </Text>
        </Breadcrumbs>
        {peer && <IconButton icon={IconRefresh} label="Ask again" onClick={() => setReloads(reloads + 1)} />}
      </nav>
      <PagedList
        key={`${here.id} ${reloads}`}
        label="Files and folders"
        load={(page) => api.shelf.browse({ circle: circle.id, peer, folder: here.id, ...page })}
        subjects={['shelf', 'peers']}
        keyOf={(entry) => `${itemKey(entry)} ${entry.localPath ?? entry.path}`}
        empty={trail.length === 0 ? empty : EMPTY_FOLDER}
      >
        {(entry) => (
          <ItemRow
            item={entry}
            note={entry.origin === 'downloaded' && 'Downloaded'}
            onOpen={entry.kind === 'folder' ? () => setTrail([...trail, entry]) : undefined}
          >
            {controls(entry)}
          </ItemRow>
        )}
      </PagedList>
    </Panel>
  )
}

function focusIfLost(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus()
}
