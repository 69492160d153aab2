import { doiIn } from '../documents/titles.ts'
import type { Line } from './lines.ts'

const YEAR = '((?:19|20)\\d\\d)(?![\\d/])'
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?'
const DAY = '\\d\\d?(?:st|nd|rd|th|\\.)?'
/** The surest first. */
const DATES = [
  `^arxiv:\\S+.* ${YEAR}$`,
  `\\bpublished(?: online)?(?: on)?:? (?:${DAY} )?${MONTH}(?: ${DAY})?,? ${YEAR}`,
  `(?:©|\\bcopyright\\b|\\(c\\))[^\\d]{0,30}(?:\\d{4} ?[-–] ?)?${YEAR}`,
  `\\b\\d+ \\(${YEAR}\\),? \\d`,
  `\\bvol(?:ume|\\.) ?\\d.{0,40}?\\b${YEAR}|\\b${YEAR},? vol(?:ume|\\.)`,
  `\\baccepted\\b.{0,25}?${YEAR}`,
  `^.{0,30}?(?:\\b${MONTH}(?: ${DAY})?,? ${YEAR}|\\b${YEAR}-\\d\\d-\\d\\d).{0,12}$|^${YEAR}$`,
].map((pattern) => new RegExp(pattern, 'i'))

const REFERENCES = /^(\d+\.?\s*)?(references|bibliography|literature cited|works cited)$/i
const OWN_CITATION = /\b(cite (this|as)|citation:|to link to this|reference format|this article'?s doi)/i
/** What stands before the DOI of another work: a year in brackets, a number in a list, or a word that points to it. */
const CITATION =
  /\((19|20)\d\d[a-z]?\)[.,:]|\bet al\b|^\[\d+\]|\b(see|cf|data(set)?|available (at|from)|version of|published (as|in)|erratum|correction to|comment on)\b/i
const LABEL = /(digital object identifier|doi|https?:\/\/(dx\.)?doi\.org\/)[\s:]*$/i
/** The share of a page's height, at each end, in which publishers print their own details. */
const MARGIN = 0.11

function beforeReferences(lines: Line[]): Line[] {
  const end = lines.findIndex(({ text }) => REFERENCES.test(text))
  return end < 0 ? lines : lines.slice(0, end)
}

/** When it was published, as the first page says. The years of works that it cites fit none of the forms. */
export function yearOn(lines: Line[]): number | undefined {
  const texts = beforeReferences(lines).map(({ text }) => text.slice(0, 300).replaceAll('\t', ' '))
  for (const pattern of DATES) {
    const match = texts.map((text) => pattern.exec(text)).find(Boolean)
    if (match) return Number(match.slice(1).find(Boolean))
  }
  return undefined
}

/** The document's own DOI: in a margin, after "cite this as", or on a line that is not the end of a citation. */
export function doiOn(all: Line[], height: number): string | undefined {
  const lines = beforeReferences(all)
  const own = all.flatMap((line, at) => {
    const next = all[at + 1]?.text ?? ''
    const doi = doiIn(/10\.\d{4,}\/(\S*[-/])?$/.test(line.text) ? line.text + next : line.text)
    if (!doi) return []
    const before = line.text.slice(0, line.text.search(/10\.\d{4,}\//))
    const above = all
      .slice(Math.max(0, at - 4), at)
      .filter(({ top }) => top < line.top && line.top - top < 6 * line.size)
    if (OWN_CITATION.test([...above.map(({ text }) => text), before].join(' '))) return doi
    const last = above.at(-1)
    const goesOn = last?.size === line.size && line.top - last.top < 1.5 * line.size
    const isCited = CITATION.test(before) || (goesOn && CITATION.test(last.text))
    const isInMargin = line.isTurned || line.top < MARGIN * height || line.top > (1 - MARGIN) * height
    const standsAlone = before.replace(LABEL, '').replace(LABEL, '').trim() === '' && at < lines.length
    return !isCited && (isInMargin || standsAlone) ? doi : []
  })
  const arxiv = all.find(({ isTurned }) => isTurned)?.text.match(/^arXiv:(\d{4}\.\d{4,5})/)?.[1]
  return own[0] ?? (arxiv && `10.48550/arxiv.${arxiv}`)
}
