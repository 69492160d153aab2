import { stringify } from 'csv-stringify/sync'

/** Excel reads a file as UTF-8 only if it starts with this. */
export const CSV_START = '\ufeff'

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvLines(rows: (string | number | boolean | null)[][]): string {
  return stringify(rows, {
    escape_formulas: true,
    // Quoted, text stays one cell where the list separator is a semicolon.
    quoted_match: /[;\t\r\n]/,
    record_delimiter: 'windows',
    cast: { boolean: String },
  })
}

interface Bookmark {
  readonly url: string
  readonly title: string
  /** Epoch milliseconds. */
  readonly addedAt?: number
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' }
export const escapedHtml = (text: string): string => text.replace(/[&<>"]/g, (sign) => ENTITIES[sign] ?? sign)

/** The Netscape bookmark file that every browser imports. */
export async function* bookmarkLines(
  folder: string,
  pages: Iterable<Bookmark> | AsyncIterable<Bookmark>,
): AsyncGenerator<string> {
  yield `<!DOCTYPE NETSCAPE-Bookmark-file-1>
<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
<TITLE>Bookmarks</TITLE>
<H1>Bookmarks</H1>
<DL><p>
<DT><H3>${escapedHtml(folder)}</H3>
<DL><p>\n`
  for await (const { url, title, addedAt } of pages) {
    const date = addedAt === undefined ? '' : ` ADD_DATE="${Math.floor(addedAt / 1000)}"`
    yield `<DT><A HREF="${escapedHtml(url)}"${date}>${escapedHtml(title || url)}</A>\n`
  }
  yield '</DL><p>\n</DL><p>\n'
}
