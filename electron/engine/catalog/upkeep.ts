import type { Upkeep } from '../store/upkeep.ts'

/** Both are copies of what members have, and are fetched again. */
export const catalogUpkeep: Upkeep = { tables: ['released_shelves', 'summaries'] }
