import type { Upkeep } from '../store/upkeep.ts'

export const newsUpkeep: Upkeep = { tables: ['news_read', 'standing_searches', 'standing_matches'] }
