import type { UnreadableFile } from '../../../shared/api/descriptions.ts'
import { plural } from '../../../shared/format.ts'
import { readingLine } from '../../../shared/wording/reading.ts'
import type { Command } from '../command.ts'
import type { Context } from '../context.ts'
import { withProgress, type Progress } from '../progress.ts'

const FAILURES_AT_ONCE = 500

async function waitUntilRead({ api }: Context): Promise<void> {
  let most = 0
  await withProgress(api.descriptions.finished(), async (): Promise<Progress> => {
    const { files } = await api.descriptions.status()
    most = Math.max(most, files)
    return { bytesDone: most - files, size: most, total: plural(most, 'file'), detail: 'reading' }
  })
}

async function allFailures({ api, circle }: Context): Promise<UnreadableFile[]> {
  for (const all: UnreadableFile[] = []; ;) {
    const { rows } = await api.descriptions.failures({ circle, offset: all.length, limit: FAILURES_AT_ONCE })
    all.push(...rows)
    if (rows.length < FAILURES_AT_ONCE) return all
  }
}

async function reading(context: Context, { wait, retry }: { wait?: true; retry?: true }): Promise<void> {
  const { api, print } = context
  if (retry) await api.descriptions.retry()
  if (wait || retry) await waitUntilRead(context)
  const [status, failures] = await Promise.all([api.descriptions.status(), allFailures(context)])
  await print({ waiting: status.files, failures }, [
    status.files > 0 ? `${readingLine(status)}.` : 'Nothing waits to be read.',
    ...failures.map(({ localPath, reason }) => `Could not read ${localPath}: ${reason}`),
  ])
}

export function addReadingCommand(program: Command): void {
  program
    .command('reading')
    .description('show how far titles, tags and text have been read for search, and what failed')
    .option('--wait', 'return when all has been read')
    .option('--retry', 'read what failed once more, and wait')
    .examples({ 'reading --wait': 'after "share", before searching inside the documents' })
    .run(reading)
}
