import { plainText } from '../plain-text.ts'

/** PDFium puts this in place of a hyphen that ends a line, and of the line's end. */
const LINE_HYPHEN = '\ufffe'
/** Where TeX's bitmap fonts, which do not name their letters, keep these. */
const TEX_CODES: Record<string, string> = {
  '\x10': '“',
  '\x11': '”',
  '\x15': '–',
  '\x16': '—',
  '\x1b': 'ff',
  '\x1c': 'fi',
  '\x1d': 'fl',
  '\x1e': 'ffi',
  '\x1f': 'ffl',
}
/** Ghostscript takes those fonts' numbered letters for Zapf's dingbats. These stand for the codes from 27 on. */
const DINGBATS =
  '✛✜✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❑▲▼◆❖P◗❘❙❚❯❱❲❳❨❩❬❭❪❫❴❵❛❜❝❞❡❢❣❤✐❥❦❧♠♥♦♣qrst✉✈✇①②③'
const IN_DINGBATS = /[❛❡✐][♥❧❝❞rst]/
/** Older TeX sets an accent as a character of its own, before the letter. */
const ACCENTS: Record<string, string> = {
  '¨': '\u0308',
  '´': '\u0301',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030c',
  '˘': '\u0306',
  '˚': '\u030a',
  '˝': '\u030b',
  '¸': '\u0327',
}

/** The letters that a page shows, from the characters that it is set in. */
export function lettersOf(text: string): string {
  const coded = IN_DINGBATS.test(text)
    ? text.replace(/[①-❵]/g, (sign) =>
        DINGBATS.includes(sign) ? String.fromCharCode(27 + DINGBATS.indexOf(sign)) : sign,
      )
    : text
  const letters = coded
    // oxlint-disable-next-line no-control-regex
    .replace(/[\x10\x11\x15\x16\x1b-\x1f]/g, (code) => TEX_CODES[code] ?? code)
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize('NFKC'))
    .replace(/(?:(?: ¨)+ ¨|(?!´[st]\b)[¨´ˆ˜ˇ˘˚˝¸])[a-zı]/gi, (pair) => {
      const composed = `${pair.slice(-1).replace('ı', 'i')}${ACCENTS[pair.at(-2) ?? '']}`.normalize()
      return composed.length === 1 ? composed : pair
    })
    .replace(/\u00ad\r\n/g, '')
    .replace(/(?<=\p{Ll})[-‐]\r\n(?=\p{Ll})/gu, LINE_HYPHEN)
  return plainText(letters)
}

/** The letters on both sides of the character at `at`. */
function around(text: string, at: number): [before: string, after: string] {
  const before = /\p{L}*$/u.exec(text.slice(Math.max(0, at - 24), at))?.[0] ?? ''
  return [before, /^\p{L}*/u.exec(text.slice(at + 1, at + 25))?.[0] ?? '']
}

/** Joins the words that a line's end divides. One keeps its hyphen if the document also has it so within a line. */
export function joinLineEnds(pages: string[]): string[] {
  if (!pages.some((page) => page.includes(LINE_HYPHEN))) return pages
  const compounds = new Set<string>()
  for (const page of pages)
    for (let at = page.indexOf('-'); at >= 0; at = page.indexOf('-', at + 1))
      if (page[at - 1] !== '-' && page[at - 1] !== ' ')
        compounds.add(around(page, at).join('-').toLowerCase())
  return pages.map((page) =>
    page.replaceAll(LINE_HYPHEN, (_hyphen, at: number) => {
      const [before, after] = around(page, at)
      const isName = /\p{Ll}$/u.test(before) && /^\p{Lu}/u.test(after)
      return !before || !after || isName || compounds.has(`${before}-${after}`.toLowerCase()) ? '-' : ''
    }),
  )
}
