import { inMemory } from './bytes.ts'
import { MAX_LINKS, MAX_TEXT_CHARS, MAX_TITLE_CHARS, oneLine, type Content, type Source } from './content.ts'
import { decodeHtml, decodeText } from './decode.ts'
import { directivesOf } from './html/directives.ts'
import { readHtml } from './html/page.ts'
import { plainText } from './plain-text.ts'
import { normalUrl } from '../lib/urls.ts'

const HTML_START = /^\s*<(!doctype html|html|head|body|title|meta|div|h1|p|!--|\?xml)[\s>]/i

function readPlain(text: string): { title: string; text: string; hrefs: string[] } {
  if (text.slice(0, 1024).includes('\0')) throw new Error('it is not a web page, a PDF or plain text')
  const hrefs = text.slice(0, MAX_TEXT_CHARS).match(/https?:\/\/[^\s<>"()[\]]{0,2000}[\w/=]/g) ?? []
  return { title: '', text, hrefs }
}

async function readPdfPage(bytes: Uint8Array): Promise<{ title: string; text: string; hrefs: string[] }> {
  const { readPdf } = await import('./pdf/read.ts')
  const { details, pages, links } = await readPdf(inMemory(bytes), {
    maxChars: MAX_TEXT_CHARS,
    withLinks: true,
  })
  return { title: details.title ?? '', text: pages.join('\n\n'), hrefs: links }
}

async function read({ bytes, format, url, charset, robots = [] }: Source): Promise<Content> {
  const start = bytes.subarray(0, 1024)
  const isPdf = format === 'pdf' || Buffer.from(start).toString('latin1').startsWith('%PDF-')
  if (!isPdf && (format === 'html' || (format === 'unknown' && HTML_START.test(decodeText(start)))))
    return readHtml(decodeHtml(bytes, charset), url, robots)
  const { title, text, hrefs } = isPdf ? await readPdfPage(bytes) : readPlain(decodeText(bytes, charset))
  const { noindex, nofollow } = directivesOf(robots)
  const urls = new Set(nofollow ? [] : hrefs.slice(0, MAX_LINKS).flatMap((href) => normalUrl(href) ?? []))
  return {
    title: oneLine(title.trim() || (text.trimStart().split('\n', 1)[0] ?? ''), MAX_TITLE_CHARS),
    text,
    links: [...urls].map((target) => ({ url: target, text: '', inMain: true, isSequel: false })),
    noindex,
    canonical: undefined,
  }
}

/** Call it on a worker: its time grows with the page. An error's message can follow a colon. */
export async function extract(source: Source): Promise<Content> {
  const content = await read(source)
  const text = plainText(content.text.slice(0, MAX_TEXT_CHARS)).trim()
  return { ...content, title: plainText(content.title), text }
}
