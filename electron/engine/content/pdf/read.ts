import type { Bytes } from '../bytes.ts'
import type { RawDetails } from '../details.ts'
import { authorsIn, doiIn, realTitle, yearIn } from '../documents/titles.ts'
import { MAX_DOCUMENT_CHARS } from '../content.ts'
import { doiOn, yearOn } from './imprint.ts'
import { linesOf } from './lines.ts'
import { withPdf, type Pdf } from './pdfium.ts'
import { withoutRuby } from './ruby.ts'
import { readTitlePage } from './title-page.ts'
import { joinLineEnds, lettersOf } from './words.ts'

const MAX_PAGES = 3000
/** A cover that is only a picture may come before the title. */
const TITLE_WITHIN_PAGES = 3
/** With no text on these or on the middle one, the rest is not read. */
const SCAN_AFTER_PAGES = 12
/** A scanner stamps its name and a number on each page. */
const MAX_STAMP_LETTERS = 40
/** Publishers put the journal and the DOI in the subject. A longer one is an abstract, which may cite others. */
const MAX_IMPRINT_CHARS = 160
const IMAGE = 3

const lettersIn = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '')

function hasOwnText(pages: string[]): boolean {
  const lines = new Set(
    pages.flatMap((page) => page.split('\n', 50)).map((line) => line.replace(/\P{L}/gu, '')),
  )
  return [...lines].join('').length > MAX_STAMP_LETTERS
}

/** It draws something though it has no text, or a picture covers most of it. */
function looksScanned(pdf: Pdf, page: number, textPage: number): boolean {
  const { api, scratch } = pdf
  const count = api.FPDFPage_CountObjects(page)
  if (pdf.text(textPage).trim() === '') return count > 0
  const area = api.FPDF_GetPageWidthF(page) * api.FPDF_GetPageHeightF(page)
  return Array.from({ length: Math.min(count, 50) }, (_, index) => api.FPDFPage_GetObject(page, index)).some(
    (object) => {
      if (api.FPDFPageObj_GetType(object) !== IMAGE) return false
      api.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12)
      const side = (at: number): number => pdf.memory().readFloatLE(at + 8) - pdf.memory().readFloatLE(at)
      return side(0) * side(4) > area / 2
    },
  )
}

function readFrontPage(pdf: Pdf, index: number): RawDetails | undefined {
  return pdf.withPage(index, (page, textPage) => {
    const lines = linesOf(pdf, page, textPage)
    const height = pdf.api.FPDF_GetPageHeightF(page)
    const { title, authors } = readTitlePage(lines, height)
    return { title, creators: authors, year: yearOn(lines), doi: doiOn(lines, height) }
  })
}

function detailsOf(pdf: Pdf, pages: string[]): RawDetails {
  const isScan = !hasOwnText(pages) && pdf.withPage(0, (page, textPage) => looksScanned(pdf, page, textPage))
  const index = pages.slice(0, TITLE_WITHIN_PAGES).findIndex((page) => /\p{L}/u.test(page))
  const front = (!isScan && index >= 0 && readFrontPage(pdf, index)) || {}
  const printed = lettersIn(pages.slice(0, TITLE_WITHIN_PAGES).join('').slice(0, 20_000))
  const isPrinted = (text: string): boolean => printed.includes(lettersIn(text))
  const [title, creators] = [realTitle(pdf.info('Title')), authorsIn(pdf.info('Author'))]
  const subject = pdf.info('Subject')
  // A page with a title and authors is believed before fields that it does not bear out, such as a template's.
  const isPaper = !!front.creators?.length
  const areNamed = creators.some((name) =>
    name.split(/[ ,]/).some((word) => word.length > 2 && isPrinted(word)),
  )
  const areAllNamed = areNamed && creators.length >= (front.creators?.length ?? 0)
  return {
    title: title && (!isPaper || isPrinted(title)) ? title : front.title,
    creators: isPaper && !areAllNamed ? front.creators : creators,
    year: front.year ?? (isScan ? undefined : yearIn(pdf.info('CreationDate'))),
    doi: doiIn(pdf.info('doi')) ?? front.doi ?? doiIn(subject.length < MAX_IMPRINT_CHARS ? subject : ''),
    pages: pdf.pageCount,
    hasCover: pdf.pageCount > 0,
    isScan,
  }
}

/** For the shelf and the crawler alike. `links` are gathered only if asked for. */
export function readPdf(
  file: Bytes,
  { maxChars = MAX_DOCUMENT_CHARS, withLinks = false } = {},
): Promise<{ details: RawDetails; pages: string[]; links: string[] }> {
  return withPdf(file, (pdf) => {
    const links: string[] = []
    const textOf = (index: number): string =>
      pdf.withPage(index, (page, textPage) => {
        if (withLinks) for (const link of pdf.links(page)) links.push(link)
        return lettersOf(withoutRuby(pdf, textPage))
      }) ?? ''
    const read: string[] = []
    for (let left = maxChars; left > 0 && read.length < Math.min(pdf.pageCount, MAX_PAGES);) {
      if (
        read.length === SCAN_AFTER_PAGES &&
        !hasOwnText([...read, textOf((read.length + pdf.pageCount) >> 1)])
      )
        break
      const text = textOf(read.length).slice(0, left)
      read.push(text)
      left -= text.length
    }
    const pages = joinLineEnds(read)
    return { details: detailsOf(pdf, pages), pages, links }
  })
}
