import type { Listed } from '../shelf/view.ts'
import { indexedWords } from '../store/words.ts'

function strength(words: string, term: string): number {
  return words.includes(` ${term} `) ? 1 : words.includes(` ${term}`) ? 0.7 : 0
}

/**
 * How well an entry matches, from the entry alone, so that hits from different members compare and none can
 * claim a better place. It is 0 unless every term matches.
 */
export function scoreOf({ name, path, tags = {} }: Listed, terms: string[]): number {
  const padded = (...texts: (string | number | undefined)[]): string => ` ${indexedWords(texts.join(' '))} `
  const [inName, inTags] = [padded(name), padded(tags.title, tags.artist, tags.album)]
  const inContext = padded(path, tags.genre, tags.year, tags.format)
  const strengths = terms.map((term) =>
    Math.max(strength(inName, term), 0.8 * strength(inTags, term), 0.4 * strength(inContext, term)),
  )
  if (strengths.length === 0 || strengths.includes(0)) return 0
  const covered = terms.filter((term) => strength(inName, term) > 0).join(' ').length / inName.length
  return strengths.reduce((sum, value) => sum + value) / terms.length + 0.3 * Math.min(1, covered)
}
