import type { contract } from '../../../shared/api/contract.ts'
import type { Download } from '../../../shared/api/downloads.ts'
import { PRIORITIES } from '../../../shared/options/priorities.ts'
import { routes } from '../../../shared/api/host.ts'
import { MAX_FILE_BYTES } from '../../../shared/binary-fields.ts'
import { UserError } from '../../../shared/errors.ts'
import { formatItemLink, parseItemLink } from '../../../shared/links.ts'
import { mediaTypeOf } from '../../../shared/media-types.ts'
import type { Circle, Circles } from '../network/index.ts'
import { procedures, type Handlers } from '../lib/procedures.ts'
import type { Follows } from './follow/follows.ts'
import { finished } from './queue/finished.ts'
import type { DownloadRow } from './schema.ts'
import { linesOf, wantedOf, type DownloadRows } from './queue/download-rows.ts'
import type { Core } from '../store/index.ts'
import type { MediaParts } from './media/item-reader.ts'
import type { Media } from './media/media.ts'
import type { Readings } from './media/readings.ts'
import { defaultFolder, folderToSaveIn } from './queue/save-folder.ts'
import type { Uploads } from './upload/uploads.ts'

export interface CircleTransfers extends MediaParts {
  readonly uploads: Uploads
  readonly follows: Follows
}

interface ApiParts {
  readonly core: Core
  readonly circles: Circles
  readonly rows: DownloadRows
  readonly media: Media
  readonly readings: Readings
  readonly inCircle: (circle: Circle) => CircleTransfers
}

const SHOWN = { all: '1', unfinished: '(finished_at IS NOT NULL) = 0', done: '(finished_at IS NOT NULL) = 1' }

/** Ascending, then descending. */
const ORDERS = {
  queue: ['finished_at DESC, priority DESC, number', 'finished_at, priority, number DESC'],
  name: ['name COLLATE NOCASE, number', 'name COLLATE NOCASE DESC, number'],
  size: ['size, number', 'size DESC, number'],
}

function describe({ circle, queue }: CircleTransfers, stored: DownloadRow): Download {
  const row = queue.runner.current(stored)
  const { number, size, state, reason, files } = row
  const progress = state === 'queued' ? queue.runner.job(number)?.progress : undefined
  const { item, hints, isPrivate } = wantedOf(row)
  const isHolder = state === 'done' && row.share !== null && row.chosen === null
  const holders = [...new Set([...(isHolder ? [circle.peerId] : []), ...hints])]
  const only = row.is_work ? linesOf(row) : undefined
  return {
    ...item,
    link: formatItemLink({ circleId: circle.id, item, holders, only, within: row.within ?? undefined }),
    number,
    state: progress ? 'downloading' : state,
    priority: PRIORITIES[row.priority + 1] ?? 'normal',
    bytesDone: Math.min(size, progress?.bytesDone ?? row.bytes_done),
    bytesPerSecond: Math.round(progress?.meter.perSecond() ?? 0),
    files,
    filesDone: row.files_done,
    sources: progress?.sources.map((peerId) => circle.members.nameOf(peerId)) ?? [],
    isPrivate,
    isPartOfFolder: row.chosen !== null && !row.is_work,
    isWork: row.is_work === 1,
    path: state === 'done' ? row.path : null,
    reason,
    wait: queue.waitOf(row),
    addedAt: row.added_at,
    finishedAt: row.finished_at,
  }
}

export function transfersApi(
  parts: ApiParts,
): Pick<Handlers<typeof contract>, 'downloads' | 'uploads' | 'media'> {
  const { core, circles, rows, media, readings, inCircle } = parts
  const named = (input: { circle?: string }): CircleTransfers => inCircle(circles.resolve(input.circle))
  const find = (number: number): CircleTransfers & { row: DownloadRow } => {
    const stored = rows.get(number)
    const circle = circles.all().find((one) => one.number === stored?.circle)
    if (!stored || !circle) throw new UserError(`There is no download with the number ${number}.`)
    return { ...inCircle(circle), row: inCircle(circle).queue.runner.current(stored) }
  }
  const count = async (circle: number, show: keyof typeof SHOWN): Promise<number> => {
    const [counted] = await core.store.query<{ total: number }>(
      `SELECT count(*) AS total FROM downloads WHERE circle = ? AND ${SHOWN[show]}`,
      circle,
    )
    return counted?.total ?? 0
  }

  const api = procedures.downloads
  const downloads: Handlers<typeof contract>['downloads'] = {
    add: api.add.handler(async ({ input }) => {
      const link = parseItemLink(input.link)
      const { item, holders } = link
      const within = inCircle(circles.ofLink(link.circleId))
      if (item.kind === 'file' && item.size > MAX_FILE_BYTES)
        throw new UserError(`"${item.name}" is larger than 1 TiB, the most that a file can be.`)
      if (item.kind === 'file' && input.only)
        throw new UserError(`"${item.name}" is a file, so there is nothing in it to choose from.`)
      const folder = await folderToSaveIn(core, input.to)
      const only = input.only ?? link.only
      const wanted = { item, hints: holders, isPrivate: input.isPrivate }
      const request = {
        circle: within.circle.number,
        ...wanted,
        chosen: only ? JSON.stringify([...new Set(only)].toSorted()) : null,
        isWork: link.only !== undefined,
        within: link.within ?? null,
        folder: input.to ? folder : await defaultFolder(within, folder, wanted, link.within),
      }
      return describe(within, await within.queue.add(request, input.to !== undefined))
    }),
    get: api.get.handler(({ input }) => {
      const found = find(input.number)
      return describe(found, found.row)
    }),
    finished: api.finished.handler(async ({ input, signal }) => {
      const found = find(input.number)
      const wanted = AbortSignal.any([found.circle.lifetime.signal, ...(signal ? [signal] : [])])
      return describe(found, await finished(found.queue, input.number, wanted))
    }),
    copies: api.copies.handler(({ input }) => {
      const within = named(input)
      return Promise.all(
        input.items.map(async ({ link, ...item }) => {
          const work = link !== undefined && item.kind === 'folder' ? parseItemLink(link) : undefined
          const { download, ...copy } = await (work?.only
            ? within.copies.ofWork(work, work.only)
            : within.copies.of(item))
          return {
            ...copy,
            ...(copy.localPath !== undefined &&
              within.follows.around(copy.localPath)?.is_once === 0 && { isFollowed: true }),
            ...(download && { download: describe(within, rows.get(download.number) ?? download) }),
          }
        }),
      )
    }),
    list: api.list.handler(async ({ input: { show, sort, descending, limit, offset, ...input } }) => {
      const within = named(input)
      const order = `${show === 'all' ? 'finished_at IS NOT NULL, ' : ''}${ORDERS[sort][Number(descending)]}`
      const sql = `SELECT number FROM downloads WHERE circle = ? AND ${SHOWN[show]} ORDER BY ${order} LIMIT ? OFFSET ?`
      const [page, total] = await Promise.all([
        core.store.query<{ number: number }>(sql, within.circle.number, limit, offset),
        count(within.circle.number, show),
      ])
      // Read here, so that a row and its running job are of the same moment.
      return {
        total,
        rows: page.flatMap(({ number }) => rows.get(number) ?? []).map((row) => describe(within, row)),
      }
    }),
    summary: api.summary.handler(async ({ input }) => {
      const { circle, queue } = named(input)
      const [unfinished, done] = await Promise.all([
        count(circle.number, 'unfinished'),
        count(circle.number, 'done'),
      ])
      return { unfinished, done, bytesPerSecond: queue.runner.bytesPerSecond }
    }),
    pause: api.pause.handler(({ input }) => {
      const { queue, row } = find(input.number)
      return queue.pause(row)
    }),
    resume: api.resume.handler(({ input }) => {
      const { queue, row } = find(input.number)
      queue.resume(row)
    }),
    prioritise: api.prioritise.handler(({ input }) => {
      const { queue, row } = find(input.number)
      queue.prioritise(row, PRIORITIES.indexOf(input.priority) - 1)
    }),
    clear: api.clear.handler(({ input }) => named(input).queue.clearFinished()),
    cancel: api.cancel.handler(({ input }) => {
      const { queue, row } = find(input.number)
      return queue.cancel(row)
    }),
  }
  const list = procedures.uploads.list.handler(({ input }) => named(input).uploads.list())
  const open = procedures.media.open.handler(async ({ input, signal }) => {
    const link = parseItemLink(input.link)
    const { circleId, item } = link
    const type = item.kind === 'file' ? mediaTypeOf(item.name) : undefined
    if (!type) throw new UserError(`Shelfmate cannot show "${item.name}". Open it with another program.`)
    const within = inCircle(circles.ofLink(circleId))
    const key = await media.open(link, signal)
    // What is being played must not wait in the queue.
    const download = within.copies.downloadOf(item)
    if (download) within.queue.prioritise(download, 1)
    return { url: `${routes.media}/${key}`, kind: type.kind }
  })
  const read = procedures.media.read.handler(({ input, signal }) => readings.read(input.link, signal))
  return { downloads, uploads: { list }, media: { open, read } }
}
