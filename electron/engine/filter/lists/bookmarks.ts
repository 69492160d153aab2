import { Parser } from 'htmlparser2'
import type { Entry } from './records.ts'

/** The links of a browser's export, from folders at any depth. */
export function readBookmarks(file: string): Entry[] {
  // Exports never close <DT> and <p>. Without them the parser's stack stays as shallow as the folders.
  const html = file.replace(/<(dt|dd|p)>/gi, '')
  const entries: Entry[] = []
  let line = 1
  let counted = 0
  const parser = new Parser({
    onopentag(name, { href }) {
      if (name !== 'a' || href === undefined) return
      for (; counted < parser.startIndex; counted++) if (html[counted] === '\n') line++
      entries.push({ line, url: href })
    },
  })
  parser.end(html)
  return entries
}
