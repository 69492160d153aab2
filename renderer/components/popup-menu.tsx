import { Menu } from '@mantine/core'
import { IconDots, type Icon } from '@tabler/icons-react'
import { Fragment, type MouseEvent, type ReactNode } from 'react'
import { create } from 'zustand'
import { IconButton } from './IconButton.tsx'

export interface MenuEntry {
  readonly label: string
  readonly icon: Icon
  readonly run: () => void
  /** Draws a line above it. */
  readonly startsGroup?: boolean
}

interface Popup {
  readonly entries: readonly MenuEntry[]
  readonly anchor: DOMRect
  readonly position: 'bottom-start' | 'bottom-end'
  readonly opener: Element | null
}

// One menu serves every row, which keeps rows cheap to draw, and it outlives a row that scrolls away.
const usePopup = create<{ popup?: Popup }>(() => ({}))

/** Opens at the pointer for a click on a row, and otherwise below the button that was pressed. */
export function openMenu(event: MouseEvent, entries: readonly MenuEntry[]): void {
  event.preventDefault()
  const place =
    event.currentTarget instanceof HTMLButtonElement
      ? { anchor: event.currentTarget.getBoundingClientRect(), position: 'bottom-end' as const }
      : { anchor: new DOMRect(event.clientX, event.clientY), position: 'bottom-start' as const }
  usePopup.setState({ popup: { entries, opener: document.activeElement, ...place } })
}

function close(): void {
  const opener = usePopup.getState().popup?.opener
  usePopup.setState({ popup: undefined })
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true })
}

export function MenuButton({
  label,
  entries,
}: {
  readonly label: string
  readonly entries: () => readonly MenuEntry[]
}): ReactNode {
  return (
    <IconButton
      icon={IconDots}
      label={label}
      aria-haspopup="menu"
      onClick={(event) => openMenu(event, entries())}
    />
  )
}

export function PopupMenu(): ReactNode {
  const { popup } = usePopup()
  if (popup === undefined) return null
  const { left, top, width, height } = popup.anchor
  return (
    <aside aria-label="Open menu">
      <Menu
        key={`${left} ${top}`}
        opened
        onClose={close}
        closeOnItemClick={false}
        returnFocus={false}
        withinPortal={false}
        floatingStrategy="fixed"
        position={popup.position}
        offset={4}
      >
        <Menu.Target>
          <button
            aria-label="Actions"
            tabIndex={-1}
            style={{ position: 'fixed', zIndex: 300, left, top, width, height, opacity: 0, padding: 0 }}
          />
        </Menu.Target>
        <Menu.Dropdown
          miw="min(12.5rem, 90vw)"
          maw="min(26rem, 94vw)"
          mah="80vh"
          style={{ overflowY: 'auto', overflowWrap: 'anywhere' }}
          onContextMenu={(event) => event.preventDefault()}
        >
          {popup.entries.map(({ label, icon: Icon, run, startsGroup }, index) => (
            <Fragment key={index}>
              {startsGroup && index > 0 && <Menu.Divider />}
              <Menu.Item
                leftSection={<Icon size={17} />}
                onClick={() => {
                  // First, so that a dialog returns the focus to the menu's opener.
                  close()
                  run()
                }}
              >
                {label}
              </Menu.Item>
            </Fragment>
          ))}
        </Menu.Dropdown>
      </Menu>
    </aside>
  )
}
