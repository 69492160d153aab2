import { Button, rem, type ButtonProps, type ElementProps } from '@mantine/core'
import { use, type MouseEvent, type ReactNode } from 'react'
import { MenuButton, openMenu, type MenuEntry } from '../popup-menu.tsx'
import { plainText } from '../text/plain-text.ts'
import classes from './Row.module.css'
import { RowSelection } from './selection.ts'
import { RowCheckbox } from './RowCheckbox.tsx'

export const ROW_HEIGHT = 60

/** The height of a panel that shows this many rows, with its border. */
export function heightOfRows(count: number): string {
  return `calc(${rem(count * ROW_HEIGHT)} + 2px)`
}

interface Props {
  readonly icon: ReactNode
  readonly title: ReactNode
  readonly detail?: ReactNode
  /** Makes the whole row a button. */
  readonly open?: { readonly label: string; readonly run: () => void }
  /** What a click does in a row that is not a button. One of its controls must do the same. */
  readonly onClick?: (event: MouseEvent) => void
  /** What a right click offers, and a button at the row's end that is labelled with `name`. */
  readonly menu?: { readonly name: string; readonly entries: () => readonly MenuEntry[] }
  /** Controls at the end of the row. */
  readonly children?: ReactNode
}

/** A button among a row's controls. `label` names the row too, for those who cannot see which it is in. */
export function RowButton({
  label,
  ...button
}: { readonly label: string } & ElementProps<'button'> & ButtonProps): ReactNode {
  return <Button size="xs" variant="default" aria-label={label} {...button} />
}

/** The second half of a double click on a folder would land on a row inside it. */
function isFirstClick({ detail }: MouseEvent): boolean {
  return detail <= 1
}

export function Row({ icon, title, detail, open, onClick, menu, children }: Props): ReactNode {
  const choice = use(RowSelection)

  function chooseByModifier(event: MouseEvent): void {
    const { ctrlKey, metaKey, shiftKey, target } = event
    if (!choice || !(ctrlKey || metaKey || shiftKey) || target instanceof HTMLInputElement) return
    event.stopPropagation()
    choice.choose(shiftKey)
  }

  function clickBesideControls(event: MouseEvent): void {
    if (isFirstClick(event) && !(event.target as Element).closest('button, input, a')) onClick?.(event)
  }

  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- the keyboard has the row's controls
    <div
      className={classes.row}
      data-chosen={choice?.isChosen}
      onClick={clickBesideControls}
      onClickCapture={chooseByModifier}
      onContextMenu={menu && ((event) => openMenu(event, choice?.menu ?? menu.entries()))}
    >
      {choice && (
        <RowCheckbox
          label={`Select ${plainText(choice.name)}`}
          checked={choice.isChosen}
          onToggle={choice.choose}
        />
      )}
      <div className={classes.icon}>{icon}</div>
      <div className={classes.text}>
        {open ? (
          <button
            type="button"
            data-opens
            className={classes.open}
            aria-label={open.label}
            onClick={(event) => isFirstClick(event) && open.run()}
          >
            {title}
          </button>
        ) : (
          <div className={classes.title}>{title}</div>
        )}
        <div className={classes.detail}>{detail}</div>
      </div>
      <div data-controls className={classes.controls}>
        {children}
        {menu && <MenuButton label={`More for ${menu.name}`} entries={menu.entries} />}
      </div>
    </div>
  )
}
