import { z } from 'zod'
import { bytesField, sizeField } from '../../../../shared/binary-fields.ts'
import { defineProtocol } from '../../network/index.ts'
import { LIST_SPAN } from '../file/schema.ts'
import { MAX_BATCH_ENTRIES, MAX_UNPACKED_BYTES } from './bounds.ts'

const numberField = sizeField.lt(LIST_SPAN)
const position = z.object({ epoch: sizeField, head: sizeField, since: sizeField, after: numberField })

/** The reply is null if the owner cannot keep its list up to date, as on a full disk. */
export const pullProtocol = defineProtocol({
  id: '/shelfmate/catalogue/1',
  request: position.extend({ limit: z.int().min(1).max(MAX_BATCH_ENTRIES) }),
  reply: position
    .extend({
      last: numberField.nullable(),
      entries: sizeField,
      bytes: sizeField,
      checksum: z.int32(),
      packed: bytesField(0, MAX_UNPACKED_BYTES),
    })
    .nullable(),
  // A first copy of the largest list passes at once, and further ones take turns with everything else.
  rate: { perSecond: 200, burst: 6000 },
  maxRequestBytes: 128,
  maxReplyBytes: MAX_UNPACKED_BYTES + 256,
})

/** Tells a member that there is something to pull. */
export const noticeProtocol = defineProtocol({
  id: '/shelfmate/changed/1',
  request: z.null(),
  reply: z.null(),
  rate: { perSecond: 10, burst: 50 },
  maxRequestBytes: 8,
  maxReplyBytes: 8,
})
