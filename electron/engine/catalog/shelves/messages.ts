import { z } from 'zod'
import { SHELF_ORDERS } from '../../../../shared/api/shelf.ts'
import { idField, itemField, sizeField } from '../../../../shared/binary-fields.ts'
import type { Details } from '../../../../shared/details.ts'
import { MAX_TAG_LENGTH } from '../../content/index.ts'
import { defineProtocol } from '../../network/index.ts'
import { ENTRIES_PER_BATCH } from '../../shelf/index.ts'
import { checkDetails } from '../sync/check-details.ts'

const MAX_REPLY_BYTES = 8 * 2 ** 20

const tagText = z.string().max(MAX_TAG_LENGTH)
const tagsField = z
  .object({
    title: tagText,
    artist: tagText,
    album: tagText,
    genre: tagText,
    format: tagText,
    year: sizeField,
    kilobits: sizeField,
    seconds: sizeField,
  })
  .partial()

const detailsField = z.codec(z.unknown(), z.custom<Details | undefined>(), {
  decode: checkDetails,
  encode: (details) => details,
})

export const listedField = itemField.extend({
  path: z.string().min(1).max(32_768),
  files: sizeField,
  tags: tagsField.optional(),
  details: detailsField.optional(),
  version: sizeField.optional(),
})

export const browseProtocol = defineProtocol({
  id: '/shelfmate/browse/1',
  request: z.object({
    folder: idField.optional(),
    sort: z.enum(SHELF_ORDERS),
    descending: z.boolean(),
    offset: sizeField,
    limit: z.int().min(1).max(500),
  }),
  reply: z.object({
    version: sizeField,
    page: z.object({ rows: z.array(listedField).max(500), total: sizeField }).nullable(),
  }),
  rate: { perSecond: 30, burst: 200 },
  maxRequestBytes: 256,
  maxReplyBytes: MAX_REPLY_BYTES,
})

export const entriesProtocol = defineProtocol({
  id: '/shelfmate/entries/1',
  request: z.object({ after: sizeField }),
  reply: z
    .array(listedField.extend({ number: z.int().positive(), parent: sizeField }))
    .max(ENTRIES_PER_BATCH),
  maxRequestBytes: 64,
  maxReplyBytes: MAX_REPLY_BYTES,
})
