import { IconAlertCircle } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import classes from './ErrorNote.module.css'
import { plainText } from './text/plain-text.ts'

/** It stands below its button, which may be the end of a dialog that scrolls. */
function reveal(note: HTMLElement | null): void {
  note?.scrollIntoView({ block: 'nearest' })
}

export function ErrorNote({ error }: { readonly error?: string }): ReactNode {
  if (error === undefined) return null
  return (
    <div ref={reveal} role="alert" className={classes.note}>
      <IconAlertCircle size={19} />
      {plainText(error)}
    </div>
  )
}
