import type { Details } from '../../../../shared/details.ts'
import type { Entry } from './schema.ts'

/** What `entryOf` reads. A query names its table `entries`. */
export const ENTRY_COLUMNS = `entries.key, entries.parent, entries.seq, entries.kind, lower(hex(entries.id)) AS id,
  entries.size, entries.files, entries.version, entries.name, entries.modified_at AS modifiedAt,
  entries.added_at AS addedAt, entries.edited_at AS editedAt, entries.details,
  coalesce((SELECT path FROM entries AS above WHERE above.key = entries.parent), '') AS folder`

export type EntryRow = Omit<Entry, 'details'> & { readonly seq: number; readonly details: string | null }

export function entryOf(row: EntryRow): Entry {
  return { ...row, details: row.details === null ? undefined : (JSON.parse(row.details) as Details) }
}

export function pathOf({ folder, name }: Pick<Entry, 'folder' | 'name'>): string {
  return folder === '' ? name : `${folder}/${name}`
}
