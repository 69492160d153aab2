import { hash } from 'node:crypto'
import type { Details } from '../../../../../shared/details.ts'
import type { ListedFile } from '../grouping/copy.ts'
import { worksOn } from '../grouping/group.ts'

/** One copy of a work on one member's disk. Rows with the same `work` are the same work, and all others differ. */
export interface LabelledRow {
  readonly work: string
  readonly kind: string
  readonly member: string
  readonly files: { readonly path: string; readonly details?: Details }[]
}

/** Files with the same `bytes` have the same id. */
export function listedFile(path: string, details?: Details, bytes = path): ListedFile {
  const names = path.split('/')
  return { id: hash('sha256', bytes), size: 5_000_000, name: names.pop()!, folder: names.join('/'), details }
}

export function shelvesOf(rows: readonly LabelledRow[]): Map<ListedFile, LabelledRow>[] {
  return [...Map.groupBy(rows, ({ member }) => member)].map(
    ([member, own]) =>
      new Map(
        own.flatMap((row) =>
          row.files.map(({ path, details }) => [listedFile(path, details, `${member} ${path}`), row]),
        ),
      ),
  )
}

/** Counts pairs of rows. Two are joined if any file of one is a part of the same work as any file of the other. */
export function score(rows: readonly LabelledRow[]) {
  const shelves = shelvesOf(rows)
  const rowOf = new Map(shelves.flatMap((shelf) => [...shelf]))
  const found = new Map(rows.map((row) => [row, new Set<number>()]))
  const kinds = new Map<LabelledRow, string>()
  for (const [work, copies] of worksOn(shelves.map((shelf) => [...shelf.keys()])).entries())
    for (const { files, about } of copies)
      for (const { file } of files.filter(({ role }) => role === 'part')) {
        found.get(rowOf.get(file)!)!.add(work)
        kinds.set(rowOf.get(file)!, about.kind)
      }
  const pairs = rows.flatMap((a, at) => rows.slice(at + 1).map((b) => [a, b] as const))
  const isJoined = ([a, b]: (typeof pairs)[number]) => !found.get(a)!.isDisjointFrom(found.get(b)!)
  const joined = pairs.filter(isJoined)
  const same = pairs.filter(([a, b]) => a.work === b.work)
  const wrong = joined.filter(([a, b]) => a.work !== b.work)
  const missed = same.filter((pair) => !isJoined(pair))
  return {
    joined: joined.length,
    same: same.length,
    wrong,
    missed,
    precision: 1 - wrong.length / joined.length,
    recall: 1 - missed.length / same.length,
    /** Rows whose files made no work, several, or one of another kind. */
    misread: rows.filter((row) => found.get(row)!.size !== 1 || kinds.get(row) !== row.kind),
  }
}
