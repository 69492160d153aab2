// What other parts may load on a worker thread, where the whole part would cost time and memory.
export * from './overlay/format.ts'
export type { Contents, PackedFilter } from './overlay/messages.ts'
export { fieldsOf } from './names/fields.ts'
