import { IconAdjustmentsHorizontal } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { Counted } from '../../shared/api/library.ts'
import type { Section } from '../../shared/works.ts'
import { useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { memberName, plainText } from '../components/text/plain-text.ts'
import { queries } from '../connection/queries.ts'
import { FILTER_PARAMS, ORDERS, SHOWN } from './filters.ts'
import classes from './Library.module.css'

const MAX_GENRES = 200

type Choice = readonly [value: string, label: string]

interface ChoiceProps {
  /** The parameter that it sets. */
  readonly name: string
  readonly label: string
  /** The first is the default. */
  readonly choices: readonly Choice[]
}

function Choose({ name, label, choices }: ChoiceProps): ReactNode {
  const [params, setParams] = useParams()
  const value = params[name] || choices[0]![0]
  // What the address names stays shown when nothing has it any more, or the list would be empty for no visible reason.
  const all: readonly Choice[] = choices.some(([one]) => one === value)
    ? choices
    : [...choices, [value, name === 'member' ? 'Former member' : value]]
  return (
    <select
      aria-label={label}
      className={classes.choice}
      data-set={(name !== 'sort' && value !== '') || undefined}
      value={value}
      onChange={({ target }) => setParams({ ...params, [name]: target.value }, 'replace')}
    >
      {all.map(([one, text]) => (
        <option key={one} value={one}>
          {plainText(text)}
        </option>
      ))}
    </select>
  )
}

/** Each decade, then its years, the latest first. */
function yearChoices(counted: readonly Counted<number>[]): Choice[] {
  const years = counted.map(({ value }) => value).toSorted((a, b) => b - a)
  return [...Map.groupBy(years, (year) => year - (year % 10))].flatMap(([decade, within]): Choice[] => [
    ...(within.length > 1 ? [[`${decade}-${decade + 9}`, `${decade}s`] as const] : []),
    ...within.map((year): Choice => [String(year), String(year)]),
  ])
}

interface Props {
  readonly section: Section
  readonly canSort: boolean
  /** Stands first, such as a choice of views. */
  readonly children?: ReactNode
}

export function FilterBar({ section, canSort, children }: Props): ReactNode {
  const circle = useCircle()
  const [params] = useParams()
  const [isOpen, setOpen] = useState(FILTER_PARAMS.some((name) => params[name]))
  const members = useQuery(queries.circles.peers.queryOptions({ input: { circle: circle.id } })).data ?? []
  const facets = useQuery(queries.library.facets.queryOptions({ input: { circle: circle.id, section } })).data
  const genres = (facets?.genres ?? [])
    .toSorted((a, b) => b.count - a.count)
    .slice(0, MAX_GENRES)
    .map(({ value }): Choice => [value, value])
    .toSorted(([a], [b]) => a.localeCompare(b))
  return (
    <div role="group" aria-label="Filters" className={classes.filters}>
      {children}
      <button
        type="button"
        className={`${classes.back} ${classes.toggle}`}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <IconAdjustmentsHorizontal size="1.2em" />
        Filter and sort
      </button>
      <Choose
        name="member"
        label="Member"
        choices={[
          ['', 'Everyone'],
          [circle.peerId, 'You'],
          ...members.filter(({ hasLeft }) => !hasLeft).map((one): Choice => [one.peerId, memberName(one)]),
        ]}
      />
      <Choose name="years" label="Year" choices={[['', 'Any year'], ...yearChoices(facets?.years ?? [])]} />
      <Choose
        name="show"
        label="Where it is"
        choices={Object.entries(SHOWN).map(([value, { label }]) => [value, label])}
      />
      {/* Last, so that nothing moves when it appears. */}
      {(section === 'music' || genres.length > 0 || params.genre) && (
        <Choose name="genre" label="Genre" choices={[['', 'Any genre'], ...genres]} />
      )}
      <span className={classes.spacer} />
      {canSort && <Choose name="sort" label="Order" choices={Object.entries(ORDERS[section])} />}
    </div>
  )
}
