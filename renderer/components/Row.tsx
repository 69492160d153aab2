import { use, type MouseEvent, type ReactNode } from 'react'
import { plainText } from './plain-text.ts'
import { openMenu, type MenuEntry } from './popup-menu.tsx'
import classes from './Row.module.css'
import { RowChoice } from './selection.ts'
import { Tick } from './Tick.tsx'

export const ROW_HEIGHT = 60

interface Props {
  readonly icon: ReactNode
  readonly title: ReactNode
  readonly detail?: ReactNode
  /** Makes the whole row a button. */
  readonly open?: { readonly label: string; readonly run: () => void }
  /** What a right click offers. */
  readonly menu?: () => readonly MenuEntry[]
  /** Controls at the end of the row. */
  readonly children?: ReactNode
}

export function Row({ icon, title, detail, open, menu, children }: Props): ReactNode {
  const choice = use(RowChoice)

  function chooseByModifier(event: MouseEvent): void {
    const { ctrlKey, metaKey, shiftKey, target } = event
    if (!choice || !(ctrlKey || metaKey || shiftKey) || target instanceof HTMLInputElement) return
    event.stopPropagation()
    choice.choose(shiftKey)
  }

  return (
    <div
      className={classes.row}
      data-chosen={choice?.isChosen}
      onClickCapture={chooseByModifier}
      onContextMenu={menu && ((event) => openMenu(event, choice?.menu ?? menu()))}
    >
      {choice && (
        <Tick label={`Select ${plainText(choice.name)}`} checked={choice.isChosen} onToggle={choice.choose} />
      )}
      {icon}
      <div className={classes.text}>
        {open ? (
          <button type="button" className={classes.open} aria-label={open.label} onClick={open.run}>
            {title}
          </button>
        ) : (
          <div className={classes.title}>{title}</div>
        )}
        <div className={classes.detail}>{detail}</div>
      </div>
      <div className={classes.controls}>{children}</div>
    </div>
  )
}
