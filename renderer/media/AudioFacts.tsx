import { Fragment, type ReactNode } from 'react'
import type { Details } from '../../shared/details.ts'
import { formatBytes } from '../../shared/format.ts'
import type { Item } from '../../shared/items.ts'
import { Name } from '../components/text/Name.tsx'
import { formatDuration } from '../components/text/time.ts'

/** Whose song it is, then how long and how good. A title that the name already gives is left out. */
export function AudioFacts({ details, item }: { readonly details: Details; readonly item: Item }): ReactNode {
  const { title, creators, album, seconds, format = 'Audio', kilobits } = details
  const facts = [
    [creators?.join(', '), title && !item.name.includes(title) && title].filter(Boolean).join(' – '),
    album,
    seconds === undefined ? undefined : formatDuration(seconds),
    kilobits === undefined ? format : `${format} ${kilobits} kbit/s`,
  ]
  return (
    <>
      {facts.map(
        (fact, index) =>
          fact && (
            <Fragment key={index}>
              <Name>{fact}</Name> ·{' '}
            </Fragment>
          ),
      )}
      {formatBytes(item.size)}
    </>
  )
}
