import type { RawDetails } from '../details.ts'
import { writeHtml } from '../html/blocks.ts'
import { authorsIn, doiIn, realTitle, yearIn } from './titles.ts'
import type { BlockWriter } from './writer.ts'

const HEAD_CHARS = 4000
/** Markdown's parser takes seconds on more, which is then read as plain text. */
const MAX_MARKDOWN_CHARS = 1_000_000
const FRONT_MATTER = /^---[ \t]*\n(\w[\w-]*:[\s\S]{0,4000}?)\n(?:---|\.\.\.)[ \t]*\n/

/** Lines such as `Title: Emma`, which start Project Gutenberg's books and Markdown's front matter. */
function headerDetails(head: string): RawDetails {
  const field = (name: string): string[] => {
    const [, value = '', list = ''] =
      new RegExp(`^${name}:[ \\t]*(.*)((?:\\n *- .*)*)`, 'im').exec(head) ?? []
    const values = value.startsWith('[')
      ? value.slice(1, -1).split(',')
      : [value, ...list.split(/\n *- (?:name:)?/)]
    return values.map((each) => each.trim().replace(/^(["'])(.*)\1$/, '$2')).filter(Boolean)
  }
  return {
    title: realTitle(field('title')[0]),
    creators: authorsIn(...field('authors?')),
    year: yearIn(field('(?:date|year)')[0]),
    doi: doiIn(field('doi')[0]),
  }
}

function linesOf(source: string): string {
  // One stray zero is not yet a binary file.
  if (source.slice(0, 1024).split('\0').length > 2) throw new Error('it is not text')
  return source.replace(/\r\n?/g, '\n')
}

export function readText(source: string, writer: BlockWriter): RawDetails {
  const text = linesOf(source)
  for (const paragraph of text.split(/\n[ \t]*\n/, 1e6)) writer.paragraph(paragraph)
  const head = text.slice(0, HEAD_CHARS)
  const details = headerDetails(head)
  const underlined = /^[\s=]*(\S.{0,150})\n(?:={3,}|-{3,})\n/.exec(head)?.[1]
  return {
    ...details,
    title: details.title ?? realTitle(underlined ?? /\\title\{([^{}\\]+)\}/.exec(head)?.[1]),
  }
}

export async function readMarkdown(source: string, writer: BlockWriter): Promise<RawDetails> {
  if (source.length > MAX_MARKDOWN_CHARS) return readText(source, writer)
  const text = linesOf(source)
  const { marked } = await import('marked')
  const [frontMatter = '', fields = ''] = FRONT_MATTER.exec(text) ?? []
  writeHtml(marked(text.slice(frontMatter.length), { async: false }), writer)
  return headerDetails(fields)
}

export function readPage(html: string, writer: BlockWriter): RawDetails {
  const { title, meta } = writeHtml(html, writer, { mainOnly: true })
  const values = (...names: string[]): string[] =>
    names
      .map((name) => meta.get(name))
      .find(Boolean)
      ?.slice(0, 100) ?? []
  return {
    title: realTitle(values('citation_title', 'dc.title')[0]) ?? realTitle(title),
    creators: authorsIn(...values('citation_author', 'dc.creator', 'author')),
    year: yearIn(
      values(
        'citation_publication_date',
        'citation_date',
        'dc.date',
        'dcterms.date',
        'article:published_time',
        'date',
      )[0],
    ),
    doi: doiIn(values('citation_doi', 'dc.identifier').join(' ')),
  }
}
