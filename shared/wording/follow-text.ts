import type { Follow } from '../api/follows.ts'
import { plural } from '../format.ts'

export const ONE_WAY =
  'Only its owner changes a followed folder: what you add or edit stays on this computer. For a joint album, each member shares a folder, and the Library shows them together.'

export function followName({ scope, name }: Pick<Follow, 'scope' | 'name'>): string {
  return scope === 'folder' ? name : scope === 'member' ? `All that ${name} shares` : `Everything in ${name}`
}

/** What the user may want to look at. */
export function followNotes({ counts: { conflicts, gone, held } }: Follow): string[] {
  return [
    conflicts > 0 ? [`${plural(conflicts, 'file')} changed on both sides`] : [],
    held > 0 ? [`${plural(held, 'change')} held back`] : [],
    gone > 0 ? [`${plural(gone, 'file')} no longer shared`] : [],
  ].flat()
}
