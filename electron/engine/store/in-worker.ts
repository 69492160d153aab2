// What other parts may load on a worker thread, where the whole part would cost time and memory.
export { isDamage } from './damage.ts'
export { openForReading, rememberStatements, type Reader } from './reader.ts'
export { openCache } from './cache-file.ts'
