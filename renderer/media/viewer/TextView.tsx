import { Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { formatBytes } from '../../../shared/format.ts'
import { Answered } from '../../components/Answered.tsx'
import { readText } from '../read-text.ts'
import classes from './Viewer.module.css'

const MAX_BYTES = 200_000

export function TextView({ url, size }: { readonly url: string; readonly size: number }): ReactNode {
  const answer = useQuery({
    queryKey: ['text', url],
    queryFn: ({ signal }) => readText(url, MAX_BYTES, signal),
  })
  return (
    <Answered answer={answer}>
      {(text) => (
        <>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it */}
          <pre role="document" aria-label="Text" tabIndex={0}>
            {text || <i>This file is empty.</i>}
          </pre>
          {size > MAX_BYTES && (
            <Text size="xs" className={classes.cutShort}>
              This is the first {formatBytes(MAX_BYTES)}. Open the file in another program to read the rest.
            </Text>
          )}
        </>
      )}
    </Answered>
  )
}
