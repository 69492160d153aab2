import { eventIterator, oc, type } from '@orpc/contract'
import { z } from 'zod'
import { MAX_PICTURES_ASKED, PICTURE_SIZES } from '../pictures.ts'
import { inCircle, itemIdInput } from './common.ts'

/** `none`: the file gives no picture. `away`: nobody who has it answers. `unasked`: the circle is large. */
export type NoPicture = 'none' | 'away' | 'unasked'

export type PictureAnswer = { readonly index: number } & (
  | { readonly dataUrl: string }
  | { readonly missing: NoPicture }
)

const wanted = z.object({
  id: itemIdInput,
  size: z.int().nonnegative(),
  holders: z.array(z.string().max(100)).max(100),
  pictureSize: z.enum(PICTURE_SIZES),
  /** The user clicked for it, without which nobody in a large circle is asked. */
  isAsked: z.boolean(),
})
export type WantedPicture = z.infer<typeof wanted>

export const picturesContract = {
  /** Gives each picture as it is ready. Ending the call drops those that have not been started. */
  get: oc
    .input(inCircle.extend({ wanted: z.array(wanted).max(MAX_PICTURES_ASKED) }))
    .output(eventIterator(type<PictureAnswer[]>())),
}
