import { crawlSchema } from './crawl/schema.ts'
import { publishedSchema } from './exchange/topics/schema.ts'
import { filterSchema } from './filter/schema.ts'
import { networkSchema } from './network/schema.ts'
import { recommendSchema } from './recommend/schema.ts'
import { overlaySchema } from './search/overlay/schema.ts'
import { shelfSchema } from './shelf/schema.ts'
import { settingsSchema } from './store/settings.ts'
import { transferSchema } from './transfer/schema.ts'

/** Entry n takes a database from version n to n + 1. One that has been released is never edited: add another. */
export const migrations: readonly string[] = [
  [
    settingsSchema,
    networkSchema,
    shelfSchema,
    transferSchema,
    recommendSchema,
    filterSchema,
    crawlSchema,
    publishedSchema,
    overlaySchema,
  ].join('\n'),
]
