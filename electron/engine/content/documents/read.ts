import type { DocumentFormat } from '../../../../shared/file-types.ts'
import { textOfBlock, type Block } from '../../../../shared/reading.ts'
import { readWhole, signatureAt, type Bytes } from '../bytes.ts'
import { decodeHtml, decodeText } from '../decode.ts'
import type { RawDetails } from '../details.ts'
import { readEpub } from './epub.ts'
import { readOldWord } from './old-word.ts'
import { readOpenDocument } from './open-document.ts'
import { readRtf } from './rtf.ts'
import { readSheets } from './sheets.ts'
import { readSlides } from './slides.ts'
import { readMarkdown, readPage, readText } from './text.ts'
import { realTitle } from './titles.ts'
import { readWord } from './word.ts'
import { BlockWriter } from './writer.ts'
import { COMPOUND_FILE, Zip } from './zip.ts'

/** Of the formats that must be read whole. */
const MAX_FILE_BYTES = 30e6
const MAX_TITLE_CHARS = 150

export type BlockFormat = Exclude<DocumentFormat, 'pdf'>

/** Word opens all of these under any of its endings, and programs save them so. */
function readWordFile(file: Bytes, writer: BlockWriter): RawDetails {
  const start = signatureAt(file, 0, 8)
  if (start.startsWith('PK')) return readWord(new Zip(file), writer)
  const bytes = readWhole(file, MAX_FILE_BYTES)
  if (start.startsWith(COMPOUND_FILE)) return readOldWord(bytes, writer)
  return start.includes('<') ? readPage(decodeHtml(bytes), writer) : readRtf(bytes.toString('latin1'), writer)
}

const READERS: Record<BlockFormat, (file: Bytes, writer: BlockWriter) => RawDetails | Promise<RawDetails>> = {
  word: readWordFile,
  slides: (file, writer) => readSlides(new Zip(file), writer),
  sheets: (file, writer) => readSheets(new Zip(file), writer),
  openDocument: (file, writer) => readOpenDocument(new Zip(file), writer),
  epub: (file, writer) => readEpub(new Zip(file), writer),

  html: (file, writer) => readPage(decodeHtml(readWhole(file, MAX_FILE_BYTES)), writer),
  markdown: (file, writer) => readMarkdown(decodeText(readWhole(file, MAX_FILE_BYTES)), writer),
  text: (file, writer) => readText(decodeText(readWhole(file, MAX_FILE_BYTES)), writer),
}

/** A heading that opens the document, or a short first line in bold. */
function openingTitle(blocks: Block[]): string | undefined {
  const first = blocks.find((block) => block.kind !== 'picture' && block.kind !== 'rule')
  if (!first || !('spans' in first)) return undefined
  const text = textOfBlock(first)
  const standsOut = first.kind === 'heading' || first.spans.every((span) => span.bold ?? !span.text.trim())
  return standsOut && text.length <= MAX_TITLE_CHARS ? realTitle(text) : undefined
}

export async function readDocument(
  file: Bytes,
  format: BlockFormat,
  { withPictures = false } = {},
): Promise<{ details: RawDetails; blocks: Block[]; isCut: boolean }> {
  const writer = new BlockWriter({ withPictures })
  const details = await READERS[format](file, writer)
  const { isFull: isCut, hasPictures } = writer
  // Not every program notes where its pages end, and a wrong page number is worse than none.
  const pages = writer.blocks.reduce((count, { kind }) => count + Number(kind === 'page'), 1)
  const arePagesKnown = isCut || !details.pages || Math.abs(pages - details.pages) <= details.pages / 10
  const blocks = arePagesKnown ? writer.blocks : writer.blocks.filter(({ kind }) => kind !== 'page')
  const hasText = blocks.some((block) => 'spans' in block || block.kind === 'table')
  const title = details.title ?? openingTitle(blocks)
  return { details: { ...details, title, isScan: hasPictures && !hasText }, blocks, isCut }
}

export function textOfPages(blocks: Block[]): string[] {
  const pages: string[][] = [[]]
  for (const block of blocks)
    if (block.kind === 'page') pages.push([])
    else if (block.kind !== 'rule') pages.at(-1)?.push(textOfBlock(block))
  return pages.map((page) => page.join('\n\n'))
}
