// Documents by their titles and openings, which is all of their text that the catalogue has.
import type { Db } from '../../../lib/databases.ts'
import { COMMON_WORDS } from '../../../lib/common-words.ts'
import { isUnspaced, wordsOf } from '../../../lib/words.ts'

const MAX_OWN = 1000
const MAX_OTHERS = 4000
/** A word in more of the documents says nothing of their subject. */
const COMMON_SHARE = 0.3
const FEW_DOCUMENTS = 8
const MIN_SHARED_WORDS = 3
const MIN_LIKENESS = 0.12

const TEXTS = `SELECT works.number, title || '. ' || coalesce(details ->> 'opening', '')
  FROM works INDEXED BY works_by_age CROSS JOIN copies ON copies.number = whole ->> 0 CROSS JOIN entries ON entries.key = about ->> 'lead'
  WHERE works.kind IN ('book', 'paper', 'document') AND lists & 1 = ? ORDER BY works.added_at DESC, works.key LIMIT ?`

/** The newest documents that the user has, or lacks. */
export function documentTexts(db: Db, { isOwn = false, limit = MAX_OTHERS }): [work: number, text: string][] {
  return db.prepare<number[], [number, string]>(TEXTS).raw().all(Number(isOwn), limit)
}

const COMMON = new Set(Object.values(COMMON_WORDS).flatMap((words) => wordsOf(words).split(' ')))

/** The start of a word stands for its stem, in any language. Scripts without spaces are read in pairs of characters. */
function termsOf(text: string): string[] {
  const words = wordsOf(text).split(' ')
  const terms = words.flatMap((word, at) => {
    if (word.length > 2) return COMMON.has(word) || /\d/.test(word) ? [] : word.slice(0, 6)
    return isUnspaced(word) ? word + (words[at + 1] ?? '') : []
  })
  return [...new Set(terms)]
}

export interface Likeness {
  readonly work: number
  /** The user's document that it is most like, by the cosine of their TF-IDF vectors. */
  readonly own: number
  readonly likeness: number
}

export function similarTexts(db: Db): Likeness[] {
  const read = (isOwn: boolean, limit: number): { work: number; terms: string[] }[] =>
    documentTexts(db, { isOwn, limit }).map(([work, text]) => ({ work, terms: termsOf(text) }))
  const own = read(true, MAX_OWN)
  const others = own.length > 0 ? read(false, MAX_OTHERS) : []
  const total = own.length + others.length
  const counts = new Map<string, number>()
  for (const { terms } of [...own, ...others])
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1)
  const weightOf = (term: string): number => {
    const count = counts.get(term)!
    return count > Math.max(FEW_DOCUMENTS, COMMON_SHARE * total) ? 0 : Math.log(1 + total / count) ** 2
  }
  const lengthOf = (terms: string[]): number =>
    Math.sqrt(terms.reduce((sum, term) => sum + weightOf(term), 0))

  const lengths = own.map(({ terms }) => lengthOf(terms))
  const postings = new Map<string, number[]>()
  for (const [place, { terms }] of own.entries())
    for (const term of terms.filter(weightOf))
      (postings.get(term) ?? postings.set(term, []).get(term)!).push(place)
  const [sums, shared] = [new Float64Array(own.length), new Uint16Array(own.length)]
  return others.flatMap(({ work, terms }) => {
    let [best, most] = [0, 0]
    for (const term of terms) {
      const weight = weightOf(term)
      for (const place of postings.get(term) ?? []) {
        const cosine = (sums[place]! += weight) / lengths[place]!
        if (++shared[place]! >= MIN_SHARED_WORDS && cosine > most) [best, most] = [place, cosine]
      }
    }
    sums.fill(0)
    shared.fill(0)
    const likeness = most / lengthOf(terms)
    return likeness >= MIN_LIKENESS ? { work, own: own[best]!.work, likeness } : []
  })
}
