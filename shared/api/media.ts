import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { MediaKind } from '../media-types.ts'
import { linkInput } from './common.ts'

export const mediaContract = {
  /**
   * A URL on the loopback server that serves this one file, with ranges and without the token. The file must be on
   * this computer or being downloaded; a download gets high priority, and fetches first what is being read.
   */
  open: oc.input(z.object({ link: linkInput })).output(type<{ url: string; kind: MediaKind }>()),
}
