import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Details } from '../details.ts'
import type { LinkedItem } from '../items.ts'
import {
  SECTIONS,
  WORK_KINDS,
  WORK_ORDERS,
  type PictureSource,
  type Section,
  type WorkKind,
} from '../works.ts'
import { inCircle, pageInput, type Page } from './common.ts'
import type { Holder } from './search.ts'
import type { ShelfEntry } from './shelf.ts'

export interface Work {
  /** Lasts while any copy of the work does. For addresses and `library.work`. */
  readonly key: string
  readonly kind: WorkKind
  /** Of the file or folder that `link` writes. */
  readonly name: string
  readonly title: string
  /** The artist or first author, or a season's series. */
  readonly creator: string | null
  readonly year: number | null
  readonly genres: string[]
  /** Fetches just the files of the best copy that can be had now, or else of the best. */
  readonly link: string
  readonly size: number
  /** Tracks, episodes or photos; covers and subtitles are not counted. */
  readonly parts: number
  /** The other members who have a whole copy. */
  readonly holders: Holder[]
  /** Whether a whole copy, in any format, is on this disk. */
  readonly have: boolean
  /** When it first came onto a shelf, in epoch milliseconds. */
  readonly addedAt: number
  readonly picture: PictureSource | null
  /** Of a document. */
  readonly opening?: string
  readonly isScan?: boolean
}

export interface WorkFile extends ShelfEntry {
  readonly role: 'part' | 'cover' | 'subtitles' | 'extra'
  /** From its tags, or else its name. */
  readonly title: string
  /** Disc and track, or season and episode. */
  readonly group?: number
  readonly position?: number
  /** Of subtitles: the id of the video that they belong to, and their language if their name gives one. */
  readonly of?: string
  readonly language?: string
}

/** One rip or format of a work. Members whose files have the same bytes share one. */
export interface WorkCopy extends Pick<LinkedItem, 'name' | 'link' | 'size'> {
  readonly key: string
  /** Such as "FLAC", "MP3, 320 kbit/s", "1080p" or "PDF". */
  readonly quality: string
  /** False if it lacks tracks or episodes that another copy has. `have` is then of just its own files. */
  readonly isWhole: boolean
  readonly parts: number
  readonly holders: Holder[]
  readonly have: boolean
}

export interface Photo extends LinkedItem {
  /** With no date of its own, `takenAt` is when its file was last changed. */
  readonly details: Pick<Details, 'takenAt' | 'width' | 'height'>
  readonly isVideo: boolean
  readonly holders: string[]
}

export interface Counted<Value> {
  readonly value: Value
  readonly count: number
}

const filters = inCircle.extend({
  section: z.enum(SECTIONS).optional(),
  kind: z.enum(WORK_KINDS).optional(),
  /** A peer id, the user's own included. */
  member: z.string().max(100).optional(),
  creator: z.string().max(300).optional(),
  genre: z.string().max(300).optional(),
  /** Both ends count. */
  years: z.tuple([z.int(), z.int()]).optional(),
  have: z.boolean().optional(),
  /** Only what is on this disk, or with a member who is online. */
  isAvailable: z.boolean().default(false),
})
const photoFilters = filters.extend({ album: z.string().max(1000).optional() })

export const libraryContract = {
  /** Waits, for some seconds at most, until own files are read and those online have sent their changes. */
  settle: oc.input(inCircle).output(type<{ isSettled: boolean }>()),
  /** How many works each section has. */
  sections: oc.input(inCircle).output(type<Record<Section, number>>()),
  /** What a section can be filtered by. */
  facets: oc.input(filters).output(type<{ genres: Counted<string>[]; years: Counted<number>[] }>()),
  works: oc
    .input(
      filters.extend({
        sort: z.enum(WORK_ORDERS).default('creator'),
        /** Waits until every downloaded file is looked for. Otherwise a notice follows if `have` turns out wrong. */
        isThorough: z.boolean().default(false),
        ...pageInput,
      }),
    )
    .output(type<Page<Work>>()),
  creators: oc
    .input(filters.extend(pageInput))
    .output(type<Page<{ name: string; works: number; picture: PictureSource | null }>>()),
  /** `files` are those of `copy`, or else of the one on this disk or the best, in playing order. A photo album's come from `photos`. */
  work: oc
    .input(inCircle.extend({ key: z.string().max(1000), copy: z.string().max(200).optional() }))
    .output(type<Work & { copy: string; copies: WorkCopy[]; files: WorkFile[] }>()),
  /** Newest first, each picture once however many have it. `month` is as in 2024-07. */
  photoMonths: oc.input(photoFilters).output(type<Counted<string>[]>()),
  photos: oc.input(photoFilters.extend(pageInput)).output(type<Page<Photo>>()),
}
