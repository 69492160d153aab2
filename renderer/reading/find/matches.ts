/** What is looked for: any of some whole words, as a search gives them, or a phrase that is being typed. */
export type Query = { readonly words: readonly string[] } | { readonly phrase: string }

export type Match = [start: number, end: number]

/** A hyphen with the line's end after it, other hyphens, apostrophes, and marks such as accents. */
const IGNORED = /[-‐\u00ad] ?\n|[-‐\u00ad\u200b'’\p{M}]/uy
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u
const IN_WORD = /[\p{L}\p{N}]/u

/** Text as it is compared, and for each of its characters, where that was in the original. */
function folded(text: string): { letters: string; places: number[] } {
  let letters = ''
  let last = ' '
  const places: number[] = []
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    let plain = text.charAt(at)
    if (code < 97 || code > 122) {
      IGNORED.lastIndex = at
      if (IGNORED.test(text)) {
        at = IGNORED.lastIndex - 1
        continue
      }
      if (code > 127) plain = plain.normalize('NFKD').replace(/\p{M}/gu, '')
      plain = /^\s/.test(plain) ? (last === ' ' || UNSPACED.test(last) ? '' : ' ') : plain.toLowerCase()
    }
    letters += plain
    last = plain.at(-1) ?? last
    for (let left = plain.length; left > 0; left--) places.push(at)
  }
  return { letters, places }
}

/** In order and apart. Case, accents, ligatures, hyphens and the ends of lines make no difference. */
export function matchesIn(text: string, query: Query): Match[] {
  const isWhole = 'words' in query
  const wanted = (isWhole ? query.words : [query.phrase])
    .map((each) => folded(each).letters.trim())
    .filter(Boolean)
  if (wanted.length === 0) return []
  const { letters, places } = folded(text)
  const joins = (at: number): boolean => IN_WORD.test(text.charAt(at)) && !UNSPACED.test(text.charAt(at))
  const found = wanted.flatMap((word) => {
    const matches: Match[] = []
    for (let at = letters.indexOf(word); at >= 0; at = letters.indexOf(word, at + word.length)) {
      const [start, end] = [places[at]!, places[at + word.length - 1]! + 1]
      if (!isWhole || UNSPACED.test(word) || !(joins(start - 1) || joins(end))) matches.push([start, end])
    }
    return matches
  })
  let end = 0
  return found
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .filter((match) => match[0] >= end && (end = match[1]))
}
