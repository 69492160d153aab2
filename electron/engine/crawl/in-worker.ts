// What other parts may load on a worker thread, where the whole part would cost time and memory.
export { shareablePages, textOf } from './pages/page-queries.ts'
