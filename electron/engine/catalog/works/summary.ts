// What the copies of one work say together. Nothing here depends on their order.
import { commonest, groupsOf, type About } from './grouping/copy.ts'
import { keyOf } from './identity/spelling.ts'

/** Pressings differ by a bonus track or two. */
const SHARE_OF_ALBUM = 0.75
/** A deluxe edition may have three times the tracks. */
const SHARE_OF_EDITION = 1 / 3
const MAX_GENRES = 4

export interface Summarised {
  readonly bytes: string
  readonly about: About
  /** The starts of the first and last part's ids, which show whether one copy is a piece of another. */
  readonly sample: readonly string[]
}

export interface Summary<Copy> extends Pick<About, 'kind' | 'title' | 'creator' | 'year'> {
  readonly genres: string[]
  /** Each best first. At least one copy is whole: the fullest there is. */
  readonly whole: Copy[]
  readonly partial: Copy[]
}

function wholeAmong<Copy extends Summarised>(copies: readonly Copy[]): Set<Copy> {
  const most = (some: readonly Copy[]): number =>
    some.reduce((parts, { about }) => Math.max(parts, about.parts), 0)
  const fullest = most(copies)
  const usual = most(copies.filter(({ about }) => !about.isEdition))
  const fullestWith = new Map<string, number>()
  for (const { sample, about } of copies)
    for (const id of sample) fullestWith.set(id, Math.max(about.parts, fullestWith.get(id) ?? 0))

  // Episodes 3 and 4 are as many as 1 and 2, but not the same.
  const fewestMissing = copies.reduce(
    (fewest, { about }) => (about.parts === fullest ? Math.min(fewest, about.missing ?? 0) : fewest),
    Infinity,
  )

  const isWhole = ({ about: { kind, parts, missing = 0 }, sample }: Copy): boolean => {
    if (parts === 0 || (parts === fullest && missing === fewestMissing)) return true
    if (kind === 'book') return missing === 0 && sample.every((id) => fullestWith.get(id) === parts)
    if (kind !== 'album' || missing > 0 || sample.some((id) => fullestWith.get(id)! > parts)) return false
    return parts >= usual * SHARE_OF_ALBUM && parts >= fullest * SHARE_OF_EDITION
  }
  return new Set(copies.filter(isWhole))
}

function preferring<Value>(values: readonly Value[], test: (value: Value) => unknown): readonly Value[] {
  return values.some(test) ? values.filter(test) : values
}

export function summaryOf<Copy extends Summarised>(copies: readonly Copy[]): Summary<Copy> {
  const isWhole = wholeAmong(copies)
  const bestFirst = copies.toSorted(
    (a, b) =>
      b.about.rank - a.about.rank ||
      b.about.parts - a.about.parts ||
      (a.bytes < b.bytes ? -1 : Number(a.bytes > b.bytes)),
  )
  const whole = bestFirst.filter((copy) => isWhole.has(copy))
  const all = copies.map(({ about }) => about)
  const kinds = preferring(
    whole.map(({ about }) => about.kind),
    (kind) => kind !== 'document',
  )
  const kind = commonest(kinds)!
  const ofKind = whole.map(({ about }) => about).filter((about) => about.kind === kind)
  const trusted = preferring(
    kind === 'film' ? preferring(ofKind, ({ year }) => year) : ofKind,
    ({ isTagged }) => isTagged,
  )
  // Scene names and some tags are in lower case, and a few in capitals.
  const bestSpelt = (names: (string | undefined)[]): string | undefined =>
    commonest(preferring(names, (name) => name && name !== name.toLowerCase() && name !== name.toUpperCase()))
  const years = all.flatMap(({ year }) => year ?? [])
  const genres = groupsOf(
    all.flatMap((about) => about.genres ?? []),
    keyOf,
  )
    .map((spellings) => ({ name: commonest(spellings)!, count: spellings.length }))
    .toSorted((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1))
  return {
    kind,
    title: bestSpelt(trusted.map(({ title }) => title)) ?? '',
    creator: bestSpelt(trusted.map(({ creator }) => creator)) ?? bestSpelt(all.map(({ creator }) => creator)),
    // A later year is a new edition's.
    year: kind === 'film' || years.length === 0 ? commonest(years) : years.reduce((a, b) => Math.min(a, b)),
    genres: genres.slice(0, MAX_GENRES).map(({ name }) => name),
    whole,
    partial: bestFirst.filter((copy) => !isWhole.has(copy)).toSorted((a, b) => b.about.parts - a.about.parts),
  }
}
