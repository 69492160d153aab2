import { charactersOf } from './lines.ts'
import type { Pdf } from './pdfium.ts'

const KANA = /[ぁ-ヶー]/
/** Readings are set at half the size of their text. */
const MAX_RUBY_SIZE = 0.7

/**
 * A page's text. On a Japanese page the small readings above words are left out, and so are the ends of lines,
 * which fall within words.
 */
export function withoutRuby(pdf: Pdf, textPage: number): string {
  const text = pdf.text(textPage)
  if (!KANA.test(text)) return text
  const characters = charactersOf(pdf, textPage)
  const sizes = characters
    .flatMap(({ text: own, size }) => (/\p{sc=Han}/u.test(own) ? size : []))
    .sort((a, b) => a - b)
  const least = MAX_RUBY_SIZE * (sizes[sizes.length >> 2] ?? 0)
  return characters
    .flatMap(({ text: own, size }) => (size < least && KANA.test(own) ? [] : own))
    .join('')
    .replace(/(?<=[\u3001-\u9fff]) +(?=[\u3001-\u9fff])/g, '')
}
