import type { ReactNode } from 'react'
import { Name } from '../components/text/Name.tsx'
import classes from './Reader.module.css'

export const MAX_HEADINGS = 2000

export interface Heading {
  readonly title: string
  readonly depth: number
  readonly go: () => void
}

export function Contents({ headings }: { readonly headings: readonly Heading[] }): ReactNode {
  return (
    <ul className={classes.contents}>
      {headings.map(({ title, depth, go }, index) => (
        <li key={index}>
          <button type="button" data-depth={Math.min(depth, 3)} onClick={go}>
            <Name>{title.replace(/\s+/g, ' ').slice(0, 200).trim() || 'Untitled'}</Name>
          </button>
        </li>
      ))}
    </ul>
  )
}
