import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { MediaKind } from '../media-types.ts'
import { inCircle, itemIdInput, linkInput } from './common.ts'

const position = z.object({
  /** The video's. */
  id: itemIdInput,
  /** The key of its work and its number there, if it was played from the library. */
  work: z.string().max(1000).nullable(),
  part: z.int(),
  seconds: z.number().nonnegative(),
  length: z.number().positive(),
})
/** Where the user stopped in a film. No member is told of it. */
export type Position = z.infer<typeof position>

export const positionsContract = {
  /** The latest first. */
  list: oc.input(inCircle).output(type<Position[]>()),
  save: oc.input(inCircle.extend(position.shape)).output(type<void>()),
}

export const mediaContract = {
  /**
   * A URL on the loopback server that serves this one file, with ranges and without the token, to this app or to
   * another player. A file that is not on this disk is previewed: what is read is fetched into a cache, and is neither
   * kept nor shared. A download of it gets high priority, and fetches first what is being read.
   */
  open: oc.input(z.object({ link: linkInput })).output(type<{ url: string; kind: MediaKind }>()),
  /** A document other than a PDF, as the JSON of a `Reading`. One that is not on this disk is previewed, as by `open`. */
  read: oc.input(z.object({ link: linkInput })).output(type<string>()),
}
