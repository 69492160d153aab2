import { MAX_BANDS, MAX_POSTINGS, type Summary, type Term } from '../../catalog/index.ts'
import { pageScore, type Scale } from '../page-scores.ts'
import { ofText, wantsDocuments, wantsItems, wantsPages, type Query } from '../query.ts'
import { countOf, nameKey, pageKey, postingHash, START_LENGTHS } from './format.ts'
import type { Sample } from '../../lib/term-counts.ts'

/** A name that has the words ranks with the best pages. */
const NAME_SCORE = 0.95

/** About the score of the best hit at the summary's member, from 0 to 1. */
export function estimateScore(summary: Summary, query: Query, scale: Scale): number {
  const scores = [0]
  if (wantsItems(query) && summary.contents.items) {
    const chances = query.groups.map((group) => Math.max(...group.map((term) => nameChance(summary, term))))
    scores.push(NAME_SCORE * (chances.length > 0 ? Math.min(...chances) : 0.5))
  }
  if (wantsPages(query) || wantsDocuments(query)) {
    const text = ofText(query)
    const byTerm = text.groups.flat().map((term) => countsOf(summary, term))
    for (const [band, length] of summary.contents.bands.entries())
      scores.push(pageScore({ length, counts: byTerm.map((counts) => counts[band]!) }, text, scale))
  }
  return Math.max(...scores)
}

/** It takes a band for one page, which is rough for a large collection. */
export function estimateSample(summary: Summary, { groups }: Query): Sample {
  const { bands } = summary.contents
  return {
    pages: bands.length,
    meanLength: bands.reduce((sum, length) => sum + length, 0) / (bands.length || 1),
    having: groups.flat().map((term) => countsOf(summary, term).filter(Boolean).length),
  }
}

function nameChance(summary: Summary, { words }: Term): number {
  const chances = words.split(' ').map((word) => {
    const length = START_LENGTHS.findLast((known) => known <= word.length)
    const chance = summary.words.chanceOf(nameKey(word.slice(0, length)))
    // A letter or two of an alphabet may be the start of any word.
    return length === undefined && word < '\u0e00' ? Math.max(0.5, chance) : chance
  })
  return Math.min(...chances)
}

/** For each band. A phrase is there no more often than its rarest word. */
function countsOf(summary: Summary, { words }: Term): number[] {
  const byWord = words.split(' ').map((word) => countsOfKey(summary, pageKey(word)))
  return summary.contents.bands.map((_length, band) => Math.min(...byWord.map((counts) => counts[band]!)))
}

function countsOfKey(summary: Summary, key: string): number[] {
  const isCut = summary.postings.length === MAX_POSTINGS
  const counts = summary.contents.bands.map(() => 0).fill(isCut ? summary.words.chanceOf(key) : 0)
  const [postings, hash] = [summary.postings, postingHash(key)]
  let [low, high] = [0, postings.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (postings[middle]! >>> 10 < hash) low = middle + 1
    else high = middle
  }
  for (const posting of postings.subarray(low, low + 2 * MAX_BANDS)) {
    if (posting >>> 10 !== hash) break
    counts[(posting >>> 4) & 63] = countOf(posting & 15)
  }
  return counts
}
