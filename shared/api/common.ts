import { z } from 'zod'

/** A circle's id or name. Left out, it means the current circle. */
export const inCircle = z.object({ circle: z.string().min(1).max(200).optional() })

export const pageInput = {
  offset: z.int().nonnegative().default(0),
  limit: z.int().min(1).max(500).default(200),
}

export interface Page<Row> {
  readonly rows: Row[]
  readonly total: number
}

export const itemIdInput = z.string().regex(/^[0-9a-f]{64}$/, 'An item id is 64 hex digits.')
export const linkInput = z.string().min(1, 'Paste a link.')
/** An absolute path on the machine that runs the engine. */
export const pathInput = z.string().min(1, 'Choose a file or folder.').max(32_768)

/** What a change notice can name. A client that shows one of these asks for it again. */
export type Subject =
  | 'settings'
  | 'circles'
  | 'peers'
  | 'shelf'
  | 'descriptions'
  | 'catalog'
  | 'downloads'
  | 'uploads'
  | 'recommendations'
  | 'news'
  | 'topics'
  | 'crawl'
