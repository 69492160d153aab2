import { realTitle } from '../documents/titles.ts'
import type { Line } from './lines.ts'

const MAX_TITLE_LINES = 5
const MAX_TITLE_CHARS = 300
/** What publishers print in large letters above a title. */
const BANNER =
  /^((the )?([\p{L}.]+ ){0,3}(journal|proceedings|transactions|annals) (of|on|for)\b|(original|research|review|regular|full)( research)? (article|paper)s?$|(article|letter|review|research|preprint|open access|technical report|working paper)$|vol(ume|\.) ?\d|arxiv:)/iu
const BODY_STARTS =
  /^(abstract|a ?b ?s ?t ?r ?a ?c ?t|summary|key ?words|(\d\.?|I\.)?\s*introduction|contents)\b/i
const PARTICLE = /^(van|von|de[lnr]?|della|d[aiou]s?|l[ae]|te[nr]|bin|al|el|y)$/
const NAME_WORD = /^(\p{Lu}\.?-?){1,3}$|^(\p{Lu}\.-?)*([dl]['’])?\p{Lu}[\p{L}'’-]+$|^[JS]r\.$/u
/** Words of institutions, dates and subtitles, which are capitalised like names. */
const NO_NAME =
  /univ|instit|depart|college|school|facult|laborat|\blabs?\b|cent(er|re)\b|academ|hospital|clinic|research|society|\b(inc|ltd|gmbh|corp|the|of|for|in|on|to|with|an|new|version|edition|release|package|guide|manual|report|draft|notes?|paper|thesis|chapter|part|street|road|usa|uk|member|fellow|ieee|january|february|march|september|october|november|december|states|kingdom)\b|(tions?|ics|ology|ences?|ments?|ysis|dels|tems|ities|ples)\b/i

const lengthOf = (lines: Line[]): number => lines.reduce((sum, { text }) => sum + text.length, 0)

/** The size of most of the page's text. */
function bodySize(lines: Line[]): number {
  const bySize = [...Map.groupBy(lines, ({ size }) => size)]
  return bySize.reduce((most, each) => (lengthOf(each[1]) > lengthOf(most[1]) ? each : most))[0]
}

function isName(text: string): boolean {
  const words = text.split(' ').filter((word) => !PARTICLE.test(word))
  const isWhole = words.length >= 2 && words.length <= 4 && /\p{L}{2}/u.test(text)
  return isWhole && words.every((word) => NAME_WORD.test(word)) && !NO_NAME.test(text)
}

/** None unless the line is a list of names. */
function namesIn(line: string): string[] {
  const parts = line
    .replace(/^(by|authors?:) |\([^)]*\)|\S+@\S+|\b(Prof|Dr)\b\.? ?|, (Ph\.?D|M\.?D)\b\.?/gi, '')
    .split(/[,;&·•|\t*∗†‡§¶]|(?<=\p{L})\d+|(?<!\p{L})(?:and|AND|und|et)(?!\p{L})/u)
    .map((part) => part.trim())
    .filter(
      (part) => /\p{L}{2}/u.test(part) && !/^((senior |student |life )?member|fellow|ieee)$/i.test(part),
    )
  // Some journals set names in capitals, with each one's address after it.
  const inCapitals = parts.filter((part) => part === part.toUpperCase() && isName(part))
  if (inCapitals.length > 0 && inCapitals[0] === parts[0]) return inCapitals
  const names = parts.filter(isName)
  return names[0] === parts[0] && names.length >= parts.length / 2 ? names : []
}

/** The first line of names close below the title, and further ones that are set like it. */
function authorsBelow(lines: Line[]): string[] {
  const end = lines.findIndex(({ text }) => BODY_STARTS.test(text))
  const head = lines.slice(0, end < 0 ? 12 : Math.min(end, 40))
  const first = head.slice(0, 5).find(({ text }) => namesIn(text).length > 0)
  const alike = head.filter(({ size, font }) => size === first?.size && font === first.font)
  const isSetApart = alike.every(({ text }) => namesIn(text).length > 0)
  // Where addresses are set like the names, only the lines that go on from the first can be trusted.
  const rest = head.slice(first ? head.indexOf(first) : head.length)
  const stop = rest.findIndex((line) => !alike.includes(line) || namesIn(line.text).length === 0)
  const continued = rest.slice(0, stop < 0 ? undefined : stop)
  const isList = (line: Line, at: number): boolean =>
    at === 0 ||
    line.top - (continued[at - 1]?.top ?? 0) < 1 ||
    /,|\band\b|\t/.test(line.text + continued[at - 1]?.text)
  return (isSetApart ? alike : continued.filter(isList)).flatMap(({ text }) => namesIn(text))
}

/** Runs of lines of one size that follow each other closely. */
function paragraphsOf(lines: Line[]): Line[][] {
  const paragraphs: Line[][] = []
  for (const [at, line] of lines.entries()) {
    const last = lines[at - 1]
    const isClose = last && Math.abs(last.size - line.size) < 0.3 && line.top - last.top < 2.1 * line.size
    const isByline = last && last.font !== line.font && namesIn(line.text).length > 0
    if (!isClose || isByline) paragraphs.push([])
    paragraphs.at(-1)?.push(line)
  }
  return paragraphs
}

function textOf(lines: Line[]): string {
  return lines
    .map(({ text }) => text)
    .join('\n')
    .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, '')
    .replace(/-\n/g, '-')
    .replace(/(?<=[\u3001-\u9fff])\s+(?=[\u3001-\u9fff])/g, '')
    .replace(/\s+/g, ' ')
    .replace(/[ *∗†‡⋆]+$/, '')
}

/** The largest text in the upper part of a page that is no journal's name, and the names below it. */
export function readTitlePage(
  all: Line[],
  height: number,
): { title?: string | undefined; authors: string[] } {
  const lines = all.filter(({ isTurned }) => !isTurned).sort((a, b) => Math.round(a.top - b.top))
  if (lines.length === 0) return { authors: [] }
  const body = bodySize(lines)
  const below = (paragraph: Line[]): Line[] =>
    lines.slice(lines.findLastIndex((line) => paragraph.includes(line)) + 1)
  // A title too may start with "Introduction" or "Abstract".
  const largest = Math.max(...lines.map(({ size }) => size))
  const bodyStart =
    lines.find(({ text, size }) => BODY_STARTS.test(text) && (size < largest || !/\p{L} \p{L}/u.test(text)))
      ?.top ?? Infinity
  const candidates = paragraphsOf(lines).flatMap((paragraph) => {
    const [{ size, font, top }] = paragraph as [Line]
    const title = textOf(paragraph)
    const after = below(paragraph)
    const isCover = lines.length < 15 && lines.some((line) => line.size < size)
    const standsOut = size > 1.08 * body || (size >= body && (isCover || /bold|bx|medi/i.test(font)))
    const isJournal =
      BANNER.test(title) ||
      /homepage/i.test(after[0]?.text ?? '') ||
      lines.some(({ text }) => text.startsWith(title) && /^,? \d+.*\(\d{4}\)/.test(text.slice(title.length)))
    const fits =
      paragraph.length <= MAX_TITLE_LINES && title.length <= MAX_TITLE_CHARS && /\p{L}{2}/u.test(title)
    const isOdd = title.endsWith('.') || paragraph.some(({ text }) => text.includes('\t'))
    const isHigh = top < 0.7 * height && top < bodyStart
    return standsOut && fits && isHigh && !isJournal && realTitle(title) ? { title, size, after, isOdd } : []
  })
  const [best] = candidates.sort((a, b) => b.size - a.size)
  const authors = best ? authorsBelow(best.after) : []
  // With no names below it, a sentence or a chart's row of labels is no title.
  return best && (authors.length > 0 || !best.isOdd) ? { title: best.title, authors } : { authors: [] }
}
