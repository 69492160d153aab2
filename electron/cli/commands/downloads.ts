import type { Command } from 'commander'
import type { Download } from '../../../shared/api/downloads.ts'
import { formatBytes } from '../../../shared/format.ts'
import { path, wholeLink } from '../arguments.ts'
import { contextOf, orElse, type Context } from '../context.ts'
import { examples } from '../help.ts'
import { percent, withProgress, type Progress } from '../progress.ts'

interface GetOptions {
  readonly to?: string
  readonly private?: true
}

function progressOf({ state, bytesDone, size, bytesPerSecond }: Download): Progress {
  if (state === 'downloading') return { bytesDone, size, detail: `${formatBytes(bytesPerSecond)}/s` }
  return { bytesDone, size, detail: state === 'waiting' ? 'waiting for a holder to come online' : state }
}

async function get({ api, print }: Context, link: string, options: GetOptions): Promise<void> {
  const { number, state } = await api.downloads.add({ link, to: options.to, isPrivate: options.private })
  if (state === 'paused' || state === 'failed') await api.downloads.resume({ number })
  const measure = (): Promise<Progress> => api.downloads.get({ number }).then(progressOf)
  const done = await withProgress(api.downloads.finished({ number }), measure)
  await print({ path: done.path }, [`Saved ${done.path}`])
}

function downloadRow({ state, bytesDone, size, name, reason }: Download): string[] {
  const part = state === 'done' ? '100%' : percent(bytesDone, size)
  return [state, part.padStart(4), formatBytes(size), reason === null ? name : `${name}: ${reason}`]
}

async function listDownloads({ api, circle, print }: Context): Promise<void> {
  // By number, because one that finishes between two pages moves and would be listed twice.
  const byNumber = new Map<number, Download>()
  for (let offset = 0; ;) {
    const { rows, total } = await api.downloads.list({ circle, offset })
    for (const row of rows) byNumber.set(row.number, row)
    offset += rows.length
    if (rows.length === 0 || offset >= total) break
  }
  const downloads = [...byNumber.values()]
  await print(
    downloads,
    orElse(downloads.map(downloadRow), 'No downloads yet. "shelfmate get LINK" starts one.'),
  )
}

export function addDownloadCommands(program: Command): void {
  program
    .command('get')
    .description('download a file or folder')
    .argument('<link...>', 'from search, shelf or recommend, or from another member')
    .option('--to <dir>', 'save it here, not in the download folder', path)
    .option('--private', 'keep it off your shelf and card; its holders still see the request')
    .allowUnknownOption()
    .addHelpText('after', examples({ 'get shelfmate://item/... --to .': 'save it in this folder' }))
    .addHelpText('after', '\nCtrl+C ends the wait, not the download.')
    .action((pieces: string[], options: GetOptions, command: Command) =>
      get(contextOf(command), wholeLink(pieces, command), options),
    )

  program
    .command('downloads')
    .description('list downloads')
    .addHelpText('after', examples({ 'downloads --json': 'for a script' }))
    .action((_options, command: Command) => listDownloads(contextOf(command)))
}
