import { z } from 'zod'
import { SHELF_ORDERS } from '../../../../shared/api/shelf.ts'
import { idField, itemField, sizeField } from '../../../../shared/binary-fields.ts'
import type { Details } from '../../../../shared/details.ts'
import { defineProtocol } from '../../network/index.ts'
import { FILES_PER_BATCH } from '../../shelf/index.ts'
import { checkDetails } from '../sync/check-details.ts'

const MAX_REPLY_BYTES = 8 * 2 ** 20

const detailsField = z.codec(z.unknown(), z.custom<Details | undefined>(), {
  decode: checkDetails,
  encode: (details) => details,
})

export const listedField = itemField.extend({
  path: z.string().min(1).max(32_768),
  files: sizeField,
  details: detailsField.optional(),
  version: sizeField.optional(),
})

export const browseProtocol = defineProtocol({
  id: '/shelfmate/browse/2',
  request: z.object({
    folder: idField.optional(),
    sort: z.enum(SHELF_ORDERS),
    descending: z.boolean(),
    offset: sizeField,
    limit: z.int().min(1).max(500),
  }),
  reply: z.object({ rows: z.array(listedField).max(500), total: sizeField }).nullable(),
  rate: { perSecond: 30, burst: 200 },
  maxRequestBytes: 256,
  maxReplyBytes: MAX_REPLY_BYTES,
})

/** For a shelf of which the asker has no whole copy. */
export const filesProtocol = defineProtocol({
  id: '/shelfmate/files/1',
  request: z.object({ after: sizeField }),
  reply: z.array(listedField.extend({ number: z.int().positive() })).max(FILES_PER_BATCH),
  maxRequestBytes: 64,
  maxReplyBytes: MAX_REPLY_BYTES,
})
