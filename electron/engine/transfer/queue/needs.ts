import type { Item } from '../../../../shared/items.ts'
import {
  MAX_HOLDS_ASKED,
  type HoldsAnswer,
  type HoldsQuestion,
  type ListedFolder,
} from '../../catalog/index.ts'
import { inBatches } from '../../lib/batches.ts'
import { toHex } from '../../lib/hex.ts'
import type { CircleParts } from '../parts.ts'
import type { DownloadRow } from '../schema.ts'
import { linesOf, wantedOf } from './download-rows.ts'
import { isWorthReading } from './waits.ts'

const FILES_ASKED_PER_FOLDER = 64
const FILES_LOOKED_UP = 8

type FileRef = Omit<Item, 'name'>

/** One question about a download's item, or about a file in it. */
export interface Need {
  readonly download: DownloadRow
  readonly question: HoldsQuestion
}

function missingFiles(
  { rows }: CircleParts,
  download: DownloadRow,
  limit: number,
): { id: Uint8Array; size: number }[] {
  return download.kind === 'file' || download.version === null ? [] : rows.missing(download.number, 0, limit)
}

/** A few of a folder's missing files, to look up in the catalogue. */
export function sampleOf(parts: CircleParts, download: DownloadRow): FileRef[] {
  return missingFiles(parts, download, FILES_LOOKED_UP).map(({ id, size }) => ({
    kind: 'file',
    id: toHex(id),
    size,
  }))
}

export function filesListedIn(folders: ListedFolder[]): FileRef[] {
  const entries = folders.flatMap((folder) => folder.entries)
  return entries
    .filter(([kind]) => kind === 'file')
    .map(([kind, id, size]) => ({ kind, id: toHex(id), size }))
}

/**
 * Whoever takes part of a folder cannot pass on its owner's listing. While the owner is away, the catalogue says which files
 * are meant. Nothing, unless a member who is online lists some of them.
 */
export async function listedParts(
  { listed }: CircleParts,
  download: DownloadRow,
): Promise<ListedFolder[] | undefined> {
  if (download.chosen === null || download.version !== null) return undefined
  const folders = await listed.selected(wantedOf(download), linesOf(download))
  return folders && listed.of(filesListedIn(folders).slice(0, FILES_LOOKED_UP)).length > 0
    ? folders
    : undefined
}

export function needsOf(parts: CircleParts, download: DownloadRow): Need[] {
  const item = { id: download.id, size: download.kind === 'file' ? download.size : null }
  return [item, ...missingFiles(parts, download, FILES_ASKED_PER_FOLDER)].map(({ id, size }) => ({
    download,
    question: [id, size],
  }))
}

function isMet(
  { partials }: CircleParts,
  { download, question: [id, size] }: Need,
  answer: HoldsAnswer | undefined,
): boolean {
  if (size === null) return typeof answer === 'number' && isWorthReading(download, answer)
  if (answer instanceof Uint8Array) return partials.own(id, size)?.picker.gainsFrom(answer) ?? true
  return answer === true
}

/** The needs that a member can meet. Nothing, if it does not answer. */
export async function metBy(parts: CircleParts, peerId: string, needs: Need[]): Promise<Need[] | undefined> {
  const met: Need[] = []
  for (const asked of parts.swarm.isDropped(peerId) ? [] : inBatches(needs, MAX_HOLDS_ASKED)) {
    const reply = await parts.holders.ask(peerId, { items: asked.map(({ question }) => question) })
    if (!reply || parts.circle.lifetime.ended) return undefined
    met.push(...asked.filter((need, index) => isMet(parts, need, reply.answers[index])))
  }
  return met
}
