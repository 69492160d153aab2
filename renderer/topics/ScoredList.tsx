import type { ReactNode } from 'react'
import type { Example } from '../../shared/api/topics.ts'
import { Name } from '../components/Name.tsx'
import classes from './Topics.module.css'
import { nameOf, percent } from './wording.ts'

export function Score({
  score,
  strictness,
}: {
  readonly score: number | null
  readonly strictness: number
}): ReactNode {
  return (
    <span
      className={classes.score}
      data-kept={score !== null && score >= strictness}
      title="The filter’s score"
    >
      {score === null ? '–' : percent(score)}
    </span>
  )
}

interface Props {
  readonly label: string
  readonly examples: readonly Example[]
  readonly strictness: number
}

export function ScoredList({ label, examples, strictness }: Props): ReactNode {
  return (
    <ol className={classes.scored} aria-label={label}>
      {examples.map((example) => (
        <li key={example.id}>
          <Score score={example.score} strictness={strictness} />
          <Name>{nameOf(example)}</Name>
        </li>
      ))}
    </ol>
  )
}
