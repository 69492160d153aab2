import type { NewEntry } from '../file/list-writer.ts'

/** An entry for a `ListWriter`, with plain values for whatever a test leaves out. */
export function listEntry(
  entry: Pick<NewEntry, 'number' | 'kind' | 'id' | 'name'> & Partial<NewEntry>,
): NewEntry {
  const times = { modifiedAt: 0, addedAt: 0, editedAt: 0 }
  return {
    parent: 0,
    seq: entry.number,
    size: 1,
    files: 1,
    version: 0,
    details: undefined,
    ...times,
    ...entry,
  }
}
