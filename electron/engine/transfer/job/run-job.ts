import { firstSuccess } from '../../lib/waiting.ts'
import { wantedOf } from '../queue/download-rows.ts'
import { metBy, needsOf, sampleOf } from '../queue/needs.ts'
import { FetchWindow } from './fetch-window.ts'
import type { Job } from './job.ts'
import { planFiles } from './plan.ts'

/** `pending`: all that has an id is here, and the folder's owner has more to come. `waiting`: nobody online has the rest. */
type Outcome = 'done' | 'pending' | 'waiting'

/** Goes on from where the last run stopped: plans the files, fetches them and commits them. */
export async function runJob(job: Job): Promise<Outcome> {
  const { parts, destination } = job
  const { listed, disk, core } = parts
  disk.writing.warmUp()
  if (destination.row.kind === 'folder') core.store.warmUp()
  await destination.open()
  let asked: Set<string> | undefined
  for await (const group of listed.askingOrder(wantedOf(destination.row), () =>
    sampleOf(parts, destination.row),
  )) {
    job.signal.throwIfAborted()
    // A pass checks all that is on the disk again, so another is made only for someone who has something to add.
    if (asked && !(await hasAnyoneMore(job, new Set(group()).difference(asked)))) continue
    asked = new Set(group())
    const outcome = await runPass(job, group)
    if (outcome !== 'waiting') return outcome
    job.hasRun = destination.row.has_run === 1
  }
  return 'waiting'
}

function hasAnyoneMore({ parts, destination, signal }: Job, peers: Set<string>): Promise<boolean> {
  const needs = needsOf(parts, destination.row)
  const questions = [...peers].map((peerId) => async () => !!(await metBy(parts, peerId, needs))?.length)
  return firstSuccess(questions, 0, signal)
}

async function runPass(job: Job, peersToAsk: () => string[]): Promise<Outcome> {
  const { destination } = job
  const presumed = await planFiles(job, peersToAsk())
  if (!presumed) return 'waiting'
  await new FetchWindow(job, peersToAsk).fetchMissing(presumed)
  if (job.parts.rows.missing(destination.row.number, 0, 1).length > 0) return 'waiting'
  if (destination.row.gaps !== null) return 'pending'
  await destination.markWhole(job.hasRun)
  return 'done'
}
