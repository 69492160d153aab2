import { oc, type } from '@orpc/contract'
import { inCircle, pageInput, type Page } from './common.ts'

/** The files of all circles whose tags, titles and text have yet to be read. */
export interface Reading {
  readonly files: number
  /** Among them, those of a backlog of documents, which are read last. */
  readonly documents: number
}

/** A file that is shared, but is found by its name alone. */
export interface UnreadableFile {
  /** On the shelf. */
  readonly path: string
  readonly localPath: string
  /** It can follow a colon. */
  readonly reason: string
}

export const descriptionsContract = {
  status: oc.output(type<Reading>()),
  /** Returns once no scan is running and every file that can be opened has been read. */
  finished: oc.output(type<void>()),
  failures: oc.input(inCircle.extend(pageInput)).output(type<Page<UnreadableFile>>()),
  /** Has every file that failed read once more, and returns at once. */
  retry: oc.output(type<void>()),
}
