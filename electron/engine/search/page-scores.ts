import type { Evidence, Sample } from '../lib/term-counts.ts'
import type { Term } from '../catalog/index.ts'
import type { Query } from './query.ts'

/** Statistics come from at most so many pages of each member, so that none outweighs the rest. */
export const MAX_SAMPLED = 2000
/** So much of a page goes with a hit, for the asker’s filter to judge. */
export const OPENING_CHARS = 600
const K1 = 1.2
const B = 0.75
const USUAL_LENGTH = 500

export const NO_SAMPLE: Sample = { pages: 0, meanLength: 0, having: [] }

/** One scale for the pages and documents of all members. */
export interface Scale {
  readonly weights: number[]
  readonly meanLength: number
}

/** By the English rule. In other languages it only makes up forms that no page has. */
export function singular(word: string): string {
  if (word.length < 4 || !word.endsWith('s') || /(ss|us|is)$/.test(word)) return word
  return word.replace(/(?<=..)ies$/, 'y').replace(/(?<=x|sh|tch|rch|nch|ss)es$|s$/, '')
}

/** The words that a page may have for a term. */
export function formsOf({ words, isExact }: Term): string[] {
  if (isExact || !/^[a-z]{3,}$/.test(words)) return [words]
  const one = singular(words)
  const plurals = [`${one}s`, `${one}es`, one.replace(/y$/, 'ies')].filter((form) => singular(form) === one)
  return [...new Set([words, one, ...plurals])]
}

export function scaleOf(samples: Sample[], { groups }: Query): Scale {
  const total = (of: (sample: Sample) => number): number => samples.reduce((sum, one) => sum + of(one), 0)
  const pages = total((sample) => sample.pages)
  const weights = groups.flat().map((_term, at) => {
    const having = total((sample) => Math.min(sample.pages, sample.having[at] ?? 0))
    return Math.log(1 + (pages - having + 0.5) / (having + 0.5))
  })
  return { weights, meanLength: total((sample) => sample.pages * sample.meanLength) / pages || USUAL_LENGTH }
}

/** BM25, as a share of the most that a page could score. It is 0 unless a term of every group is there. */
export function pageScore({ counts, length }: Evidence, { groups }: Query, scale: Scale): number {
  if (groups.length === 0) return 0.5
  const damping = K1 * (1 - B + (B * length) / scale.meanLength)
  let [score, most, at] = [0, 0, 0]
  for (const group of groups) {
    const before = score
    const weights = scale.weights.slice(at, at + group.length)
    for (const [offset, weight] of weights.entries()) {
      const count = counts[at + offset] ?? 0
      score += (weight * count) / (count + damping)
    }
    if (score === before) return 0
    most += Math.max(...weights)
    at += group.length
  }
  return Math.min(1, score / most)
}
