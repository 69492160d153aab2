import { Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import type { ReadExample } from '../../shared/api/topics.ts'
import { Name } from '../components/Name.tsx'
import classes from './Topics.module.css'

const SHOWN_CHARS = 20_000

/** A single line break in the middle of a sentence comes from wrapping, and reads better as a space. */
function flowing(text: string): string {
  return text.replace(/(?<![.!?:\n])\n(?![\n•*-])/g, ' ').replace(/\p{Bidi_Control}/gu, '')
}

function markedText({ text, marks }: ReadExample): ReactNode[] {
  const parts: ReactNode[] = []
  let done = 0
  for (const { start, end, forTopic } of marks.filter((mark) => mark.end <= SHOWN_CHARS)) {
    parts.push(
      flowing(text.slice(done, start)),
      <mark key={start} className={classes.mark} data-for={forTopic}>
        {text.slice(start, end)}
      </mark>,
    )
    done = end
  }
  return [...parts, flowing(text.slice(done, SHOWN_CHARS)), text.length > SHOWN_CHARS && ' …']
}

/** An example as plain text, with its telling words marked. */
export function Reading({ example }: { readonly example: ReadExample }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
    <article className={classes.reading} aria-label="The text" tabIndex={0}>
      {example.title && (
        <Title order={2} dir="auto">
          <Name>{example.title}</Name>
        </Title>
      )}
      {example.url && (
        <Text size="xs" c="dimmed" truncate>
          {example.url}
        </Text>
      )}
      <p dir="auto">{markedText(example)}</p>
    </article>
  )
}

export function MarksLegend(): ReactNode {
  return (
    <span>
      Words{' '}
      <mark className={classes.mark} data-for>
        for
      </mark>{' '}
      and{' '}
      <mark className={classes.mark} data-for={false}>
        against
      </mark>
    </span>
  )
}
