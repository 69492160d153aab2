import { useHotkeys } from '@mantine/hooks'
import { IconChevronDown, IconChevronUp, IconSearch } from '@tabler/icons-react'
import { useRef, type KeyboardEvent, type ReactNode } from 'react'
import { RoundButton } from '../../media/RoundButton.tsx'
import classes from '../Reader.module.css'
import type { Find } from './use-find.ts'

function countOf({ text, total, position, isCounting }: Find): string {
  const count = `${total}${isCounting ? '+' : ''}`
  if (total > 0) return position > 0 ? `${position} of ${count}` : `${count} found`
  return text.trim() && !isCounting ? 'Not found' : ''
}

export function FindBox({ find, onLeave }: { readonly find: Find; readonly onLeave: () => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  useHotkeys([['mod+F', () => input.current?.select()]], [])
  function onKeyDown({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Enter') find.step(shiftKey ? -1 : 1)
    if (key !== 'Escape') return
    find.setText('')
    onLeave()
  }
  const isIdle = find.total === 0
  return (
    <div className={classes.find}>
      <label>
        <IconSearch size="1.1em" />
        <input
          ref={input}
          aria-label="Find in this document"
          placeholder="Find"
          value={find.text}
          onChange={({ target }) => find.setText(target.value)}
          onKeyDown={onKeyDown}
          // Escape leaves the field, and not the document.
          data-mantine-stop-propagation
        />
        <span role="status">{countOf(find)}</span>
      </label>
      <RoundButton
        icon={IconChevronUp}
        label="Previous match"
        aria-disabled={isIdle}
        onClick={() => find.step(-1)}
      />
      <RoundButton
        icon={IconChevronDown}
        label="Next match"
        aria-disabled={isIdle}
        onClick={() => find.step(1)}
      />
    </div>
  )
}
