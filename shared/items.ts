export type ItemKind = 'file' | 'folder'

/** A file or a whole folder. Copies on different peers are one item. */
export interface Item {
  readonly kind: ItemKind
  /** 64 lower-case hex digits: a file's BEP 52 root, or a folder's lasting id. */
  readonly id: string
  /** Bytes. For a folder it is the total when last seen, and no part of its identity. */
  readonly size: number
  readonly name: string
}

export interface LinkedItem extends Item {
  readonly link: string
}

/** An item's identity. A root alone does not fix a file's size, so the size is part of it. */
export function itemKey({ kind, id, size }: Omit<Item, 'name'>): string {
  return kind === 'file' ? `${id}:${size}` : id
}

/** How many items one call of `downloads.copies` takes. */
export const MAX_COPIES_ASKED = 500

/** In place of the time at which an entry was added to a shelf. Only a card says that a download counts for suggestions. */
export const DOWNLOADED = -1
