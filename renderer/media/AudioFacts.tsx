import { Fragment, type ReactNode } from 'react'
import type { AudioTags } from '../../shared/api/shelf.ts'
import { formatBytes } from '../../shared/format.ts'
import { Name } from '../components/Name.tsx'
import { formatDuration } from '../components/time.ts'

/** Whose song it is, then how long and how good. */
export function AudioFacts({ tags, size }: { readonly tags: AudioTags; readonly size: number }): ReactNode {
  const { title, artist, album, seconds, format = 'Audio', kilobits } = tags
  const facts = [
    [artist, title].filter(Boolean).join(' – '),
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
      {formatBytes(size)}
    </>
  )
}
