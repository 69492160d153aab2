import { hash } from 'node:crypto'
import { splitLine } from '../../../../shared/selection.ts'

interface NamedWork {
  /** Of the folder that its link names, in hex. */
  readonly id: string
  readonly name: string
  readonly within?: string | null
}

/**
 * What a work's folder, or one below it, is recorded under. The owner's id would make it pass for the owner's folder.
 * The lines are left out, so that a work that has gained a track goes to the same place.
 */
export function workFolderId({ id, name, within }: NamedWork, source = ''): Buffer {
  return hash('sha256', JSON.stringify(['work', id, name, within ?? null, source]), 'buffer')
}

/** Files with one key cannot share a folder: they have one name, or one place in the playing order. */
function keyOf(name = ''): string {
  return name.toLowerCase().replace(/^(\d{1,3})(?!\d).*\./, '$1.')
}

/**
 * The folders between a work's top and its files that add nothing. That is all of them, unless they keep names or track
 * numbers apart, as CD1 and CD2 do; then it is those that have nothing beside them.
 */
export function needlessFolders(lines: readonly string[]): Set<string> {
  const folderOfKey = new Map<string, string>()
  const children = new Map<string, Set<string>>()
  let isFlat = true
  for (const line of lines) {
    const { folder, name } = splitLine(line)
    isFlat &&= (folderOfKey.get(keyOf(name)) ?? folder) === folder
    folderOfKey.set(keyOf(name), folder)
    for (let child = line; child !== ''; child = splitLine(child).folder) {
      const parent = splitLine(child).folder
      children.set(parent, (children.get(parent) ?? new Set()).add(child))
    }
  }
  const isAlone = (folder: string): boolean => children.get(splitLine(folder).folder)?.size === 1
  return new Set(children.keys().filter((folder) => folder !== '' && (isFlat || isAlone(folder))))
}
