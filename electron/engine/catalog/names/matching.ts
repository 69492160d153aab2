import {
  BLOCK_ENTRIES,
  countBefore,
  FOLDER_FACET,
  isOfRun,
  lastWith,
  PLACE_BITS,
  POSTED,
  sizeFacet,
  typeFacet,
  wordAt,
  yearFacet,
  type Block,
} from './block.ts'
import { START_WEIGHT, weightOf } from './fields.ts'
import { extensionsOf, type NameQuery, type Term } from './query.ts'
import { COVER_BONUS } from './score.ts'

/** Strengths and scores are counted in hundredths here. */
const FULL = 100
const STARTED = Math.round(FULL * START_WEIGHT)
/** A search reads so many matches at most. The excess are further tracks of an album, or have a phrase's words apart. */
export const MAX_TRIED = 4000
/** Of one list. One more shows that there are others. */
const MAX_KEPT = MAX_TRIED + 1

/** The words from `least` to `most`. Any but `least` itself counts as a word that was only begun. */
interface Span {
  readonly least: string
  readonly most: string
  /** By field. */
  readonly weights: Uint8Array
}

/** An entry meets it by having a word of every span of one of the choices. */
interface Condition {
  readonly choices: Span[][]
  readonly role: 'scores' | 'filters' | 'excludes'
}

const OF_RUN = Uint8Array.from(POSTED, (_, field) => Number(isOfRun(field)))
const FACET_WEIGHTS = Uint8Array.from(POSTED, (field) => (field === 'facet' ? FULL : 0))
const facets = (least: string, most = least): Span[] => [{ least, most, weights: FACET_WEIGHTS }]

/** The index knows no order of words, so a phrase is matched by its words. */
function spansOf({ words, isExact, tag }: Term): Span[] {
  const weights = Uint8Array.from(POSTED, (field) => (field === 'facet' ? 0 : FULL * weightOf(field, tag)))
  return words.split(' ').map((word, at, { length }) => ({
    least: word,
    most: isExact || at < length - 1 ? word : lastWith(word),
    weights,
  }))
}

function conditionsOf(query: NameQuery): Condition[] {
  const { groups, excluded, types, size, years } = query
  const ofTypes = [
    ...extensionsOf(query).map((ending) => facets(typeFacet(ending.split('.').at(-1)!))),
    ...(types.includes('folder') ? [facets(FOLDER_FACET)] : []),
    ...(types.includes('file') ? [facets(typeFacet(''), lastWith(typeFacet('')))] : []),
  ]
  const filters = [
    ...(types.length > 0 ? [ofTypes] : []),
    ...(size ? [[facets(sizeFacet(size[0]), sizeFacet(size[1]))]] : []),
    ...(years ? [[facets(yearFacet(years[0]), yearFacet(years[1]))]] : []),
  ]
  const unwanted = excluded.filter(({ words }) => !words.includes(' ')).map(spansOf)
  return [
    ...groups.map((group): Condition => ({ choices: group.map(spansOf), role: 'scores' })),
    ...filters.map((choices): Condition => ({ choices, role: 'filters' })),
    ...(unwanted.length > 0 ? [{ choices: unwanted, role: 'excludes' } as const] : []),
  ]
}

/** A span's words in one block, by their indexes. */
type Located = Span & { readonly from: number; readonly to: number }

/** Nothing, if the block lacks one of them. */
function locate(block: Block, spans: Span[]): Located[] | undefined {
  const located: Located[] = []
  for (const { least, most, weights } of spans) {
    const from = countBefore(block, least)
    if (from === block.wordStarts.length - 1 || wordAt(block, from) > most) return undefined
    located.push({
      least,
      most,
      weights,
      from,
      to: least === most ? from + 1 : countBefore(block, `${most}\0`),
    })
  }
  return located
}

/** Raises the strength of each entry that has a word of the span. */
function raise(strengths: Uint8Array, block: Block, { least, weights, from, to }: Located): void {
  const { postings, postingStarts, runs } = block
  const [bits, mask, ofRun] = [PLACE_BITS, BLOCK_ENTRIES - 1, OF_RUN]
  const wholeEnd = postingStarts[wordAt(block, from) === least ? from + 1 : from]!
  for (let at = postingStarts[from]!, end = postingStarts[to]!; at < end; at++) {
    const field = postings[at]! >>> bits
    const index = postings[at]! & mask
    const strength = at < wholeEnd ? weights[field]! : ((weights[field]! * STARTED) / FULL) | 0
    if (ofRun[field] === 0) {
      if (strength > strengths[index]!) strengths[index] = strength
    } else {
      for (let place = runs[index]!, last = runs[index + 1]!; place < last; place++)
        if (strength > strengths[place]!) strengths[place] = strength
    }
  }
}

const strengths = new Uint8Array(BLOCK_ENTRIES)
const ofPhrase = new Uint8Array(BLOCK_ENTRIES)
const ofWord = new Uint8Array(BLOCK_ENTRIES)
const sums = new Uint16Array(BLOCK_ENTRIES)
const isNamed = new Uint8Array(BLOCK_ENTRIES)
const EVERY_PLACE = Uint16Array.from(sums.keys())
/** The places that have met every condition so far. */
const places = new Uint16Array(BLOCK_ENTRIES)

function measure(block: Block, choices: Located[][], count: number): void {
  strengths.fill(0)
  for (const spans of choices) {
    if (spans.length === 1) {
      raise(strengths, block, spans[0]!)
      continue
    }
    ofPhrase.fill(FULL)
    for (const span of spans) {
      raise(ofWord.fill(0), block, span)
      for (let at = 0; at < count; at++) ofPhrase[at] = Math.min(ofPhrase[at]!, ofWord[places[at]!]!)
    }
    for (let at = 0; at < count; at++)
      strengths[places[at]!] = Math.max(strengths[places[at]!]!, ofPhrase[at]!)
  }
}

/** Keeps the places that `strengths` allows, and returns how many they are. */
function keepMatches(count: number, role: Condition['role']): number {
  const excludes = role === 'excludes'
  const scores = role === 'scores'
  let kept = 0
  for (let at = 0; at < count; at++) {
    const place = places[at]!
    const strength = strengths[place]!
    if ((strength === 0) !== excludes) continue
    places[kept++] = place
    if (!scores) continue
    sums[place]! += strength
    if (strength === FULL || strength === STARTED) isNamed[place] = 1
  }
  return kept
}

/** Fills `places`, `sums` and `isNamed`, and returns how many entries match. */
function matchBlock(block: Block, conditions: Condition[]): number {
  const located: Located[][][] = []
  for (const { choices, role } of conditions) {
    const present = choices.map((spans) => locate(block, spans)).filter((spans) => spans !== undefined)
    if (present.length === 0 && role !== 'excludes') return 0
    located.push(present)
  }
  places.set(EVERY_PLACE)
  sums.fill(0)
  isNamed.fill(0)
  let count = block.keys.length
  for (let step = 0; step < conditions.length && count > 0; step++) {
    measure(block, located[step]!, count)
    count = keepMatches(count, conditions[step]!.role)
  }
  return count
}

/** About how many entries match. */
export function countMatches(blocks: Block[], query: NameQuery): number {
  const conditions = conditionsOf(query)
  return blocks.reduce((sum, block) => sum + matchBlock(block, conditions), 0)
}

/** Keys by their rough scores. Once MAX_KEPT are at `least` or above, nothing lower is wanted. */
interface Ranking {
  readonly byScore: (number[] | undefined)[]
  least: number
  kept: number
}

/** Adds the block's `count` matches. `typed` is the length of the query's words. */
function rank(ranking: Ranking, block: Block, count: number, groups: number, typed: number): void {
  const { first, keys, lengths } = block
  const { byScore } = ranking
  const share = 1 / groups
  const mostBonus = FULL * COVER_BONUS
  let { least, kept } = ranking
  for (let at = 0; at < count; at++) {
    const place = places[at]!
    const bonus = isNamed[place] === 0 ? 0 : mostBonus * Math.min(1, typed / lengths[place]!)
    const score = (sums[place]! * share + bonus) | 0
    if (score < least || (score === least && kept >= MAX_KEPT)) continue
    ;(byScore[score] ??= []).push(first + keys[place]!)
    kept++
    while (kept - (byScore[least]?.length ?? 0) >= MAX_KEPT) kept -= byScore[least++]?.length ?? 0
  }
  Object.assign(ranking, { least, kept })
}

function rankingOf(blocks: Block[], query: NameQuery): Ranking {
  const { groups } = query
  const typed = groups.map(([term]) => term!.words).join(' ')
  const ranking = { byScore: Array<number[] | undefined>(2 * FULL).fill(undefined), least: 0, kept: 0 }
  let conditions = conditionsOf(query)
  let isBarelyBegun = /^\w{1,2}$/.test(typed)
  for (const block of blocks) {
    rank(ranking, block, matchBlock(block, conditions), groups.length || 1, typed.length)
    if (ranking.kept < MAX_KEPT) continue
    if (typed === '') break
    // A letter or two start a word of most entries. With so many found, only whole words can still do better.
    if (isBarelyBegun)
      conditions = conditionsOf({
        ...query,
        groups: [groups[0]!.map((term) => ({ ...term, isExact: true }))],
      })
    isBarelyBegun = false
  }
  return ranking
}

export interface Likely {
  readonly key: number
  readonly score: number
}

/** The keys of entries that may match, about in the order of `scoreOf`, which has the last word. */
export function* likeliestKeys(blocks: Block[], query: NameQuery): Generator<Likely, undefined> {
  const { byScore, least } = rankingOf(blocks, query)
  for (let score = byScore.length - 1; score >= least; score--)
    for (const key of byScore[score] ?? []) yield { key, score }
}
