import { isDeepStrictEqual } from 'node:util'
import { UserError } from '../../../../shared/errors.ts'
import { listedParts } from '../queue/needs.ts'
import { isWorthReading, noGaps } from '../queue/waits.ts'
import { findFolderHolders, FolderPlan } from './folder-plan.ts'
import type { Job } from './job.ts'

/** How often a folder that changes while it is read is read again, before what is known of it is fetched. */
const MAX_READS = 3

/** Works out the download's files. Returns the members presumed to hold them, or nothing if the files are not known. */
export async function planFiles(job: Job, peers: string[]): Promise<string[] | undefined> {
  const { parts, destination, progress, signal, hasRun } = job
  const { kind, number, size, files_done } = destination.row
  if (kind === 'file') {
    await destination.checkSpace(size, 0, hasRun)
    progress.counted = size * files_done
    if (!hasRun) destination.update({ has_run: 1 })
    return []
  }
  const wasDone = files_done === destination.row.files
  const holders = await findFolderHolders(parts, destination.row.id, peers)
  signal.throwIfAborted()
  const listed = holders ? undefined : await listedParts(parts, destination.row)
  if (!holders && !listed && destination.row.version === null) {
    destination.update({ gaps: null })
    return undefined
  }
  const isGone = await destination.isGone()
  if (isGone) await destination.claimName()
  if (isGone) destination.update({ version: null })
  if (holders && isWorthReading(destination.row, holders.version)) await readPlan(job, holders.peers)
  if (listed) {
    const version = await new FolderPlan(parts, destination.row, destination.rules).readListed(listed)
    destination.update({ version, has_run: 1, gaps: null })
  }
  if (destination.row.version === null) return undefined
  if (hasRun && (isGone || wasDone)) await destination.forgetVanishedFiles()
  const totals = await parts.rows.totals(number)
  if (totals.files === 0 && destination.row.chosen !== null && destination.row.gaps === null)
    throw new UserError('none of the chosen files is in the folder')
  await destination.checkSpace(totals.size, totals.bytes_done, hasRun)
  destination.update(totals)
  progress.counted = totals.bytes_done
  await destination.makeFolders()
  return holders?.peers ?? []
}

async function readPlan({ parts, destination, signal }: Job, peers: string[]): Promise<void> {
  const before = destination.row
  // A plan that is cut short is a mix of two versions, so until one is whole there is none.
  destination.update({ version: null, has_run: 1, gaps: JSON.stringify({ ...noGaps(), isTorn: true }) })
  parts.partials.removeAllOf(before.number)
  const reads = Array.from({ length: MAX_READS }, () => peers).flat()
  const silent = new Set<string>()
  for (const [attempt, peerId] of reads.entries()) {
    if (silent.has(peerId)) continue
    const plan = new FolderPlan(parts, { ...before, has_run: before.has_run || attempt }, destination.rules)
    const version = await plan.readFrom(peerId, signal)
    if (version === undefined) silent.add(peerId)
    else
      destination.update({
        version,
        gaps: isDeepStrictEqual(plan.gaps, noGaps()) ? null : JSON.stringify(plan.gaps),
      })
    if (version !== undefined && !plan.gaps.isTorn) return
  }
}
