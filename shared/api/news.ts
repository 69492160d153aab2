import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { LinkedItem } from '../items.ts'
import type { PictureSource, WorkKind } from '../works.ts'
import { inCircle } from './common.ts'
import type { PageLine } from './crawl.ts'
import { queryInput } from './search.ts'

interface Thing {
  readonly title: string
  /** Epoch milliseconds. */
  readonly at: number
}

export interface NewFile extends Thing {
  readonly kind: WorkKind | 'photo' | 'file'
  /** What its link fetches. */
  readonly item: LinkedItem
  /** Its key in the library. */
  readonly work: string | null
  readonly creator: string | null
  readonly picture: PictureSource | null
  /** The name of the member who has it. */
  readonly member: string
}

export interface NewPage extends Thing, Pick<PageLine, 'id' | 'url'> {
  readonly kind: 'page'
}

/** One burst of news from one source. */
export interface NewsLine {
  /** Lasts while the burst grows. */
  readonly key: string
  /** `found`: by a standing search. */
  readonly event: 'added' | 'changed' | 'joined' | 'pages' | 'found'
  /** What happened, as a sentence. */
  readonly text: string
  /** Of its newest part, and never in the future. */
  readonly at: number
  readonly isUnread: boolean
  /** For `markRead`. */
  readonly mark: ReadMark
  /** Those who joined. */
  readonly members?: { readonly peerId: string; readonly name: string; readonly at: number }[]
  readonly query?: string
  /** How many things it has, of which `things` are the newest. */
  readonly count: number
  readonly things: (NewFile | NewPage)[]
}

export interface StandingSearch {
  readonly number: number
  readonly query: string
  /** How many of the things that it has found are unread. */
  readonly unread: number
}

const readMark = z.object({ source: z.string().max(200), at: z.int() })
export type ReadMark = z.infer<typeof readMark>

export const newsContract = {
  /** Of the last 30 days, newest first, with up to `things` of each line, or of the one with the key `line`. Nobody is asked anything. */
  list: oc
    .input(
      inCircle.extend({ things: z.int().min(0).max(500).default(12), line: z.string().max(300).optional() }),
    )
    .output(type<NewsLine[]>()),
  /** How many lines are unread. */
  unread: oc.input(inCircle).output(type<number>()),
  /** With all that came before them from their sources. */
  markRead: oc.input(inCircle.extend({ marks: z.array(readMark).max(1000) })).output(type<void>()),
  searches: oc.input(inCircle).output(type<StandingSearch[]>()),
  /** From now on, what newly matches on the members' shelves or among the kept pages is news. No member learns of it. */
  watch: oc.input(inCircle.extend({ query: queryInput })).output(type<StandingSearch>()),
  unwatch: oc.input(inCircle.extend({ query: queryInput })).output(type<void>()),
}
