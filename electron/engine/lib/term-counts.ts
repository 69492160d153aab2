/** A word in the title counts as so many in the text. */
export const TITLE_WEIGHT = 8

/** What BM25 needs of a page or a document. Lists follow the order of the query's terms. */
export interface Evidence {
  readonly counts: number[]
  /** In words. */
  readonly length: number
}

/** What BM25 needs of one member's pages or documents. */
export interface Sample {
  readonly pages: number
  readonly meanLength: number
  /** How many of the pages have each term. */
  readonly having: number[]
}

export function countWords(words: string): number {
  let count = Number(words !== '')
  for (let at = 0; at < words.length; at++) if (words.charCodeAt(at) === 32) count++
  return count
}

/** How often each term occurs, in any of its forms, in words as `indexedWords` gives them. */
export function countTerms(words: string, forms: string[][]): number[] {
  const padded = ` ${words} `
  return forms.map((each) => {
    let count = 0
    for (const form of each) {
      const sought = ` ${form} `
      for (let at = -1; (at = padded.indexOf(sought, at + 1)) >= 0;) count++
    }
    return count
  })
}

export function withTitleCounts(counts: number[], titleWords: string, forms: string[][]): number[] {
  return countTerms(titleWords, forms).map((inTitle, term) => TITLE_WEIGHT * inTitle + counts[term]!)
}

/** An FTS5 expression. */
export function anyForm(forms: string[]): string {
  return forms.map((form) => `"${form}"`).join(' OR ')
}
