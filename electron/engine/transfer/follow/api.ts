import { setTimeout as sleep } from 'node:timers/promises'
import type { Follow, FollowPlan, followsContract } from '../../../../shared/api/follows.ts'
import { UserError } from '../../../../shared/errors.ts'
import { parseItemLink, type ItemLink } from '../../../../shared/links.ts'
import { FOLLOW_KINDS } from '../../../../shared/options/follow-kinds.ts'
import { isWithin } from '../../lib/files/user-fs.ts'
import { fromHex } from '../../lib/hex.ts'
import { procedures, type Handlers } from '../../lib/procedures.ts'
import type { Circle, Circles } from '../../network/index.ts'
import type { Core } from '../../store/index.ts'
import type { CircleParts } from '../parts.ts'
import { filesListedIn } from '../queue/needs.ts'
import { defaultFolder, folderToSaveIn } from '../queue/save-folder.ts'
import { describeAll, LISTS } from './describe.ts'
import type { Follower } from './follower.ts'
import type { Follows } from './follows.ts'
import { refill, restoreVersion } from './repairs.ts'
import { defaultLimit, roomIn } from './room.ts'
import type { FollowedRow, FollowRow } from './schema.ts'
import { earlierPlaceOf } from './starting.ts'

const CHECK_MS = 100

type InCircle = CircleParts & { readonly follows: Follows }
type Source = { circle?: string; link?: string; member?: string; to?: string }

export function followsApi(
  core: Core,
  circles: Circles,
  inCircle: (circle: Circle) => InCircle,
): Handlers<typeof followsContract> {
  function find(number: number): InCircle & { row: FollowRow } {
    const row = core.store.get<FollowRow>('SELECT * FROM follows WHERE number = ?', number)
    const circle = circles.all().find((one) => one.number === row?.circle)
    if (!row || !circle) throw new UserError('It is no longer kept up to date.')
    return { ...inCircle(circle), row }
  }
  function folderOf(number: number): InCircle & { row: FollowRow; follower: Follower } {
    const found = find(number)
    const follower = found.follows.follower(number)
    if (!follower) throw new UserError('Choose one of its folders.')
    return { ...found, follower }
  }
  function describe(number: number): Follow {
    const { circle, follows } = find(number)
    const found = describeAll(circle, follows).find((one) => one.number === number)
    if (!found) throw new UserError('It is no longer kept up to date.')
    return found
  }
  async function plan(
    source: Source,
  ): Promise<FollowPlan & { within: InCircle; link?: ItemLink; member: string; folder: string }> {
    const link = source.link === undefined ? undefined : parseItemLink(source.link)
    const within = inCircle(link ? circles.ofLink(link.circleId) : circles.resolve(source.circle))
    const { member = '' } = source
    if (member !== '' && !within.circle.members.get(member))
      throw new UserError(`No member of "${within.circle.label}" has the id ${member}.`)
    const folder = await folderToSaveIn(core, source.to)
    if (!link) await within.listed.catchUp()
    const size =
      link?.item.size ?? within.follows.groups.sharedBy(member).reduce((sum, item) => sum + item.size, 0)
    return {
      within,
      link,
      member,
      folder,
      size,
      limit: defaultLimit(size),
      room: (await roomIn(folder)) ?? null,
    }
  }

  const api = procedures.follows
  return {
    plan: api.plan.handler(({ input }) =>
      plan(input).then(({ size, limit, room }) => ({ size, limit, room })),
    ),
    add: api.add.handler(async ({ input }) => {
      const { within, link, member, folder, limit } = await plan(input)
      const { isPrivate, mirrorsDeletions } = input
      const kinds = FOLLOW_KINDS.filter((kind) => input.kinds?.includes(kind) ?? true)
      const settings = {
        part_of: null,
        kinds: kinds.length === FOLLOW_KINDS.length ? null : JSON.stringify(kinds),
        size_limit: input.limit ?? limit,
        mirrors: Number(mirrorsDeletions === true),
        is_private: Number(isPrivate),
        is_once: Number(input.isOnce && link !== undefined),
      }
      const isGiven = input.to !== undefined
      const below =
        link && !isGiven
          ? await defaultFolder(
              within,
              folder,
              { item: link.item, hints: link.holders, isPrivate },
              link.within,
            )
          : folder
      const number = await (link
        ? within.follows.add(link, settings, below, isGiven)
        : within.follows.groups.add(member, settings, folder))
      // It may have been followed already.
      const { row } = find(number)
      const { size_limit, mirrors } = {
        size_limit: input.limit ?? row.size_limit,
        mirrors: Number(mirrorsDeletions ?? row.mirrors),
      }
      if (size_limit !== row.size_limit || mirrors !== row.mirrors)
        await within.follows.change(row, { size_limit, mirrors })
      return describe(number)
    }),
    settled: api.settled.handler(async ({ input: { number }, signal }) => {
      const { follows, circle } = find(number)
      const own = follows.all().filter((one) => one.number === number || one.part_of === number)
      await Promise.all(own.flatMap((one) => follows.follower(one.number)?.wake() ?? []))
      for (;;) {
        if (circle.lifetime.ended) throw new UserError('Shelfmate stopped before it was up to date.')
        const follow = describe(number)
        const { state, reason, name } = follow
        if (state === 'current' || state === 'ended') return follow
        if (state !== 'updating' && state !== 'waiting') throw new UserError(reason ?? `"${name}" is paused.`)
        await sleep(CHECK_MS, undefined, { signal })
      }
    }),
    list: api.list.handler(({ input }) => {
      const { circle, follows } = inCircle(circles.resolve(input.circle))
      return describeAll(circle, follows)
    }),
    update: api.update.handler(async ({ input: { number, limit, mirrorsDeletions, isPaused } }) => {
      const { follows, row } = find(number)
      const changes = {
        ...(mirrorsDeletions !== undefined && { mirrors: Number(mirrorsDeletions) }),
        ...(isPaused !== undefined && { state: isPaused ? ('paused' as const) : ('on' as const) }),
      }
      if (limit !== undefined)
        await follows.change(row.part_of === null ? row : find(row.part_of).row, { size_limit: limit })
      if (Object.keys(changes).length > 0) await follows.change(row, changes)
    }),
    remove: api.remove.handler(({ input }) => {
      const { follows, row } = find(input.number)
      return follows.remove(row)
    }),
    accept: api.accept.handler(({ input }) => {
      const { follows, row } = find(input.number)
      return follows.accept(row)
    }),
    refill: api.refill.handler(async ({ input }) => {
      const { follower, ...parts } = folderOf(input.number)
      return follower.interrupt(() => refill(parts, follower.rows)).finally(() => void follower.wake())
    }),
    files: api.files.handler(async ({ input: { number, list, limit, offset } }) => {
      const total = folderOf(number).follower.rows.count(LISTS[list])
      const sql = `SELECT target, own_target FROM follow_files WHERE follow = ? AND ${LISTS[list]} ORDER BY target LIMIT ? OFFSET ?`
      const rows = await core.store.query<FollowedRow>(sql, number, limit, offset)
      return { total, rows: rows.map(({ target, own_target }) => ({ path: target!, ownPath: own_target })) }
    }),
    clearConflicts: api.clearConflicts.handler(({ input }) => {
      core.store.run(
        `UPDATE follow_files SET own_target = NULL WHERE follow = ? AND ${LISTS.conflicts}`,
        input.number,
      )
      core.changes.notify('downloads')
    }),
    versions: api.versions.handler(({ input: { number, ...asked } }) => {
      const { disk, row } = folderOf(number)
      return disk.reading.run('listVersions', { root: row.path, ...asked })
    }),
    restore: api.restore.handler(async ({ input }) => {
      const { follower, ...parts } = folderOf(input.number)
      const restoring = follower.interrupt(() =>
        restoreVersion(parts, follower.rows, input.path, input.keptAt),
      )
      return { path: await restoring.finally(() => void follower.wake()) }
    }),
    newFiles: api.newFiles.handler(async ({ input }) => {
      const link = parseItemLink(input.link)
      const within = inCircle(circles.ofLink(link.circleId))
      const place = await earlierPlaceOf(within, link, core.settings.current.downloadsDir, false, false)
      const folders = await within.listed.selected(
        { item: link.item, hints: link.holders, isPrivate: true },
        link.only ?? null,
      )
      if (place === undefined || !folders) return null
      return filesListedIn(folders).filter(
        ({ id, size }) =>
          !within.shelf.records
            .of(fromHex(id), 'file', size)
            .some(({ disk_path }) => isWithin(place, disk_path)),
      ).length
    }),
    copies: api.copies.handler(({ input }) => inCircle(circles.resolve(input.circle)).listed.wholeCopies()),
  }
}
