import { describeWait } from '../../../../shared/wording/download-text.ts'
import type { Wait } from '../../../../shared/api/downloads.ts'
import { UserError } from '../../../../shared/errors.ts'
import { within } from '../../lib/waiting.ts'
import type { Queue } from './queue.ts'
import type { DownloadRow } from '../schema.ts'

const CHECK_MS = 1000
/** How long a caller is kept waiting for what may never come. A renamed file is back sooner, and so is a stalled copy. */
const GIVE_UP_MS: Record<Wait['cause'], number> = {
  offline: Infinity,
  reading: Infinity,
  refused: 15_000,
  withdrawn: 15_000,
  stopped: 15_000,
  changing: 25_000,
}

/** Waits for a download to be done. Giving up on it leaves it in the queue. */
export async function finished(queue: Queue, number: number, signal: AbortSignal): Promise<DownloadRow> {
  let stuck: { cause?: Wait['cause']; since: number } = { since: 0 }
  for (;;) {
    const row = queue.runner.row(number)
    if (!row) throw new UserError('The download was cancelled.')
    if (row.state === 'done') return row
    if (row.reason !== null) throw new UserError(row.reason)
    if (signal.aborted) throw new UserError(`Shelfmate stopped before "${row.name}" was done.`)
    const wait = queue.waitOf(row)
    if (wait?.cause !== stuck.cause) stuck = { cause: wait?.cause, since: performance.now() }
    if (wait && performance.now() - stuck.since > GIVE_UP_MS[wait.cause]) {
      const saved = row.files_done > 0 ? ` What has arrived is in ${row.path}.` : ''
      throw new UserError(
        `"${row.name}" is not done: ${describeWait(wait)}.${saved} It stays in Transfers, and goes on when it can.`,
      )
    }
    await within(CHECK_MS, [signal], (soon) => queue.runner.nextOutcome(number, soon)).catch(() => {})
  }
}
