import { damaged } from '../bytes.ts'
import { decodeCodePage } from '../decode.ts'
import type { RawDetails } from '../details.ts'
import { authorsIn, realTitle } from './titles.ts'
import type { BlockWriter } from './writer.ts'

/** A control word with its number, a byte in hex, a control symbol, a brace, or plain text. */
const TOKEN = /\\([a-z]{1,32})(-?\d{1,10})? ?|\\'([\da-f]{2})|\\([^a-z])|([{}])|([^\\{}\r\n]+)/gi
const SKIPPED =
  /^(\*|info|(font|color|rev)tbl|stylesheet|(nonshp)?pict|object|(head|foot)er[lrf]?|fldinst|listtable)$/
const CHARACTERS = new Map(
  Object.entries({
    line: '\n',
    tab: '\t',
    cell: '\t',
    emdash: '—',
    endash: '–',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
    '~': '\u00a0',
    _: '-',
    '\\': '\\',
    '{': '{',
    '}': '}',
  }),
)
/** Windows' code page for each character set of a font. */
const CODE_PAGES: Record<number, number> = {
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  238: 1250,
}

const MAX_DEPTH = 500

interface Group {
  /** Where its text goes. */
  into: 'body' | 'nowhere' | 'title' | 'author'
  font?: number
  bold?: boolean
  italic?: boolean
  /** Characters that follow a Unicode one, for programs that cannot read it. */
  fallbacks: number
}

/** Paragraphs with bold and italics. `source` is the file as Latin-1. */
export function readRtf(source: string, writer: BlockWriter): RawDetails {
  if (!source.startsWith('{\\rtf')) throw damaged()
  const info = { title: '', author: '' }
  const fonts = new Map<number | undefined, number | undefined>()
  const outer: Group[] = []
  let group: Group = { into: 'body', fallbacks: 1 }
  let year: number | undefined
  let codePage = 1252
  let bytes = ''
  let toSkip = 0

  const write = (text: string): void => {
    const { into, bold, italic } = group
    if (into === 'body') writer.write(text, { ...(bold && { bold }), ...(italic && { italic }) })
    else if (into !== 'nowhere') info[into] += text
  }
  const flush = (): void => {
    const page = fonts.get(group.font) ?? codePage
    if (/[\x80-\xff]/.test(bytes)) write(decodeCodePage(Buffer.from(bytes, 'latin1'), page))
    else if (bytes) write(bytes)
    bytes = ''
  }
  const obey = (word: string, number: number): void => {
    if (CHARACTERS.has(word)) write(CHARACTERS.get(word) ?? '')
    else if (word === 'u') {
      write(String.fromCharCode(number))
      toSkip = group.fallbacks
    } else if (/^(par|row|sect|page|\n|\r)$/.test(word) && group.into === 'body') writer.end()
    else if (SKIPPED.test(word)) group.into = 'nowhere'
    else if (word === 'title' || word === 'author') info[(group.into = word)] = ''
    else if (word === 'b') group.bold = number !== 0
    else if (word === 'i') group.italic = number !== 0
    else if (word === 'plain') group.bold = group.italic = false
    else if (word === 'f') group.font = number
    else if (word === 'fcharset') fonts.set(group.font, CODE_PAGES[number])
    else if (word === 'ansicpg') codePage = number
    else if (word === 'uc') group.fallbacks = number
    else if (word === 'yr') year ??= number
  }

  for (const [, word, number, hex, symbol, brace, text] of source.matchAll(TOKEN)) {
    if (hex ?? text) {
      const more = text ?? Buffer.from(hex ?? '', 'hex').toString('latin1')
      if (group.into !== 'nowhere') bytes += more.slice(toSkip)
      toSkip = Math.max(0, toSkip - more.length)
      continue
    }
    flush()
    toSkip = 0
    if (brace === '}') group = outer.pop() ?? group
    else if (!brace) obey(word ?? symbol ?? '', Number(number))
    else if (outer.push({ ...group }) > MAX_DEPTH) throw damaged()
  }
  writer.end()
  return { title: realTitle(info.title), creators: authorsIn(info.author), year }
}
