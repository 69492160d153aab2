// What other parts may load on a worker thread, where the whole part would cost time and memory.
export { withDetails, type DetailsOf } from './descriptions/read-details.ts'
export type { KeptBack } from './keep-back/rules.ts'
export { ShelfReader, type ShelvedEntry, type ShelfSource } from './shelf-reader.ts'
export { sortKey } from './sort-key.ts'
export type { BrowseRequest, Listed } from './view.ts'
