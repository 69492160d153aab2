// What other parts may load on a worker thread, where the whole part would cost time and memory.
export { withDetails } from './descriptions/read-details.ts'
export { ShelfReader, type ShelvedEntry, type ShelfSource } from './shelf-reader.ts'
export { sortKey } from './sort-key.ts'
export type { BrowseRequest, Listed } from './view.ts'
