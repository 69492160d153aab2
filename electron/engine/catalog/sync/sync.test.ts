import { copyFileSync, existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { withDatabase } from '../../lib/databases.ts'
import { randomFrom } from '../../lib/random.ts'
import { cachePath, deleteCache } from '../../store/index.ts'
import { circleOf, writeFiles, type Peer } from '../../testing/engines.ts'
import { browseProtocol } from '../shelves/messages.ts'
import { pack } from './batch.ts'
import { BOUNDS } from './bounds.ts'
import { emptyBatch } from './differences.ts'
import { pullProtocol } from './messages.ts'

const catalogOf = (peer: Peer) => peer.parts.catalog.in(peer.circle)
const fileOf = (peer: Peer) => cachePath(peer.profileDir, `catalogue-${peer.circle.id}.db`)
const copyAt = (peer: Peer, peerId: string) => catalogOf(peer).run('files', { peerId, after: 0 })
const namesAt = async (peer: Peer, peerId: string) =>
  (await copyAt(peer, peerId)).map(({ name }) => name).toSorted()
const untilOnline = (peer: Peer, peerId: string) => expect.poll(() => peer.circle.isOnline(peerId)).toBe(true)

test('a copy follows its shelf through edits, unsharing, keeping back, restarts, absences and lost files', async () => {
  const [owner, member] = await circleOf('owner', 'member')
  const [ownerId, ownersFile, membersFile] = [owner.circle.peerId, fileOf(owner), fileOf(member)]
  const random = randomFrom(15)
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!
  const tops = ['A', 'B'].map((top) =>
    writeFiles(join(owner.home, top), { [`in${top}/first${top}.txt`]: 'First' }),
  )
  const paths = () =>
    tops.flatMap((top) =>
      readdirSync(top, { recursive: true, encoding: 'utf8' })
        .toSorted()
        .map((path) => join(top, path)),
    )
  const folders = () => [...tops, ...paths().filter((path) => statSync(path).isDirectory())]
  const files = () => paths().filter((path) => path.endsWith('.txt'))
  const shared = new Set(tops)
  let [excluded, isAway, names]: [string[], boolean, number] = [[], false, 0]
  const image = join(owner.home, 'image.db')
  const whileStopped = async (peer: Peer, work: () => void) => {
    await peer.stop()
    work()
    await peer.start()
  }
  const add = () =>
    writeFiles(pick(folders()), {
      [`${random() < 0.4 ? `d${++names}/` : ''}f${++names}.txt`]: `Text ${names}`,
    })
  const steps: (() => unknown)[] = [
    add,
    add,
    add,
    () => writeFileSync(pick(files()), `Edited ${++names} ${'x'.repeat(names)}`),
    () => rmSync(pick(files()), { force: true }),
    (path = pick(paths())) => renameSync(path, join(pick(tops), `m${++names}${basename(path)}`)),
    (path = pick(tops)) =>
      shared.delete(path)
        ? owner.api.shelf.unshare({ path })
        : shared.add(path) && owner.share(basename(path)),
    () => owner.api.settings.update({ excluded: (excluded = [basename(pick(paths()))]) }),
    () => {
      isAway = !isAway
      return isAway ? member.stop() : member.start()
    },
    async () => {
      await copyAt(owner, '')
      await owner.catchUp()
      await whileStopped(owner, () => {
        // The catalogue alone goes back to an earlier state, as a power cut may leave it.
        renameSync(ownersFile, `${image}.next`)
        copyFileSync(existsSync(image) ? image : `${image}.next`, ownersFile)
        renameSync(`${image}.next`, image)
      })
    },
    () => deleteCache(ownersFile),
    () => isAway || whileStopped(member, () => writeFileSync(membersFile, 'Not a database')),
  ]
  for (const top of tops) await owner.share(basename(top))
  await member.catchUp(owner)

  const order = [0, 1, 2].flatMap(() =>
    steps.map((step) => ({ step, at: random() })).toSorted((a, b) => a.at - b.at),
  )
  for (const [index, { step }] of order.entries()) {
    await step()
    await owner.api.shelf.rescan({})
    if (isAway && index < order.length - 1) continue
    if (isAway) await member.start()
    const expected = files()
      .filter((path) => [...shared].some((top) => path.startsWith(top)))
      .filter(
        (path) =>
          !relative(owner.home, path)
            .split('/')
            .some((name) => excluded.includes(name)),
      )
      .map((path) => `${relative(owner.home, dirname(path))} ${basename(path)} ${statSync(path).size}`)
    // Nothing here asks for the copy to be brought up to date.
    await expect
      .poll(async () =>
        (await copyAt(member, ownerId))
          .map(({ folder, name, size }) => `${folder} ${name} ${size}`)
          .toSorted(),
      )
      .toEqual(expected.toSorted())
  }
}, 120_000)

test('details reach a member and go with their file, and a renamed file keeps the time at which it came', async () => {
  const [owner, member] = await circleOf('owner', 'member')
  const ownerId = owner.circle.peerId
  const { id } = await owner.share('Notes', { 'old.txt': 'Old' })
  await owner.api.shelf.rescan({})
  const notes = writeFiles(join(owner.home, 'Notes'), { 'Trip/plan.md': '# A secret plan\n\nSail at dawn.' })
  const copied = async () => {
    await owner.api.shelf.rescan({})
    await member.catchUp(owner)
    return copyAt(member, ownerId)
  }
  const [old, plan] = await copied()
  expect(old).toMatchObject({ addedAt: 0, modifiedAt: Math.floor(statSync(join(notes, 'old.txt')).mtimeMs) })
  expect(plan!.addedAt).toBeGreaterThan(0)
  expect(catalogOf(member).listing(plan!)).toEqual([ownerId])
  const [trip] = (await member.api.shelf.browse({ peer: ownerId, folder: id })).rows
  for (const { api } of [owner, member])
    expect((await api.shelf.browse({ peer: ownerId, folder: trip!.id })).rows).toMatchObject([
      { details: { title: expect.stringContaining('A secret plan') } },
    ])

  renameSync(join(notes, 'Trip'), join(notes, 'Voyage'))
  renameSync(join(notes, 'old.txt'), join(notes, 'Voyage', 'older.txt'))
  const times = Object.fromEntries(
    (await copied()).map(({ folder, name, addedAt }) => [`${folder}/${name}`, addedAt]),
  )
  expect(times).toEqual({ 'Notes/Voyage/older.txt': 0, 'Notes/Voyage/plan.md': plan!.addedAt })

  // The first answer after this has it no more, whether or not a scan has run.
  await owner.api.settings.update({ excluded: ['plan.md'] })
  await catalogOf(member).refresh()
  expect(catalogOf(member).listing(plan!)).toEqual([])
  const stored = withDatabase(fileOf(member), 'read', (db) =>
    db.prepare('SELECT name, details FROM entries').all(),
  )
  expect(JSON.stringify(stored)).not.toMatch(/plan|dawn/)
})

test('a list goes at once when its owner is blocked, blocks or leaves, and the whole file on leaving', async () => {
  const [ann, bo] = await circleOf('Ann', 'Bo')
  const [annId, boId] = [ann.circle.peerId, bo.circle.peerId]
  await Promise.all([ann.share('Maps', { 'a.txt': 'a' }), bo.share('Tunes', { 'b.txt': 'b' })])
  await Promise.all([ann.catchUp(), bo.catchUp()])
  expect([await namesAt(ann, boId), await namesAt(bo, annId)]).toEqual([['b.txt'], ['a.txt']])

  await ann.api.circles.block({ peer: boId })
  expect(await namesAt(ann, boId)).toEqual([])
  await expect.poll(() => namesAt(bo, annId)).toEqual([])
  await ann.api.circles.unblock({ peer: boId })
  await expect.poll(() => namesAt(ann, boId)).toEqual(['b.txt'])

  const file = fileOf(bo)
  await bo.api.circles.leave({ circle: bo.circle.id })
  expect(existsSync(file)).toBe(false)
  await expect.poll(() => namesAt(ann, boId)).toEqual([])
})

test('while either disk is full, a shelf is asked for and nothing withdrawn is shown; then copying goes on', async () => {
  const [owner, member] = await circleOf('owner', 'member')
  const ownerId = owner.circle.peerId
  const setFull = (peer: Peer, isFull: boolean) =>
    withDatabase(fileOf(peer), 'write', (db) =>
      db.exec(
        isFull
          ? `CREATE TRIGGER no_room BEFORE UPDATE ON lists BEGIN SELECT raise(ABORT, 'database or disk is full'); END`
          : 'DROP TRIGGER no_room',
      ),
    )
  await owner.share('Maps', { 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' })
  await member.catchUp(owner)

  setFull(member, true)
  await owner.api.settings.update({ excluded: ['a.txt'] })
  expect(await member.shelfPaths(ownerId)).toEqual(['Maps/b.txt', 'Maps/c.txt'])
  setFull(member, false)
  await expect.poll(() => namesAt(member, ownerId)).toEqual(['b.txt', 'c.txt'])

  setFull(owner, true)
  await owner.api.settings.update({ excluded: ['a.txt', 'b.txt'] })
  await expect.poll(() => namesAt(member, ownerId)).toEqual([])
  expect(await member.shelfPaths(ownerId)).toEqual(['Maps/c.txt'])
  setFull(owner, false)
  await expect.poll(() => namesAt(member, ownerId)).toEqual(['c.txt'])
})

test('a shelf past the bound is opened on demand, and said to be partial while its owner is away', async () => {
  const [owner, member] = await circleOf('owner', 'member')
  const peer = owner.circle.peerId
  catalogOf(member).lists.members.pullerOf(peer).bounds = { ...BOUNDS, member: { entries: 3, bytes: 1e9 } }
  const { id } = await owner.share('Trip', { 'a.jpg': 'a', 'b.jpg': 'b', 'c.jpg': 'c', 'diary.txt': 'd' })
  await member.catchUp()
  const browsed = async () => [
    (await member.api.shelf.browse({ peer, folder: id })).total,
    await member.api.shelf.isPartial({ peer }),
  ]
  expect(await namesAt(member, peer)).toEqual(['diary.txt'])
  expect(catalogOf(member).isWhole(peer)).toBe(false)
  expect(await browsed()).toEqual([4, false])
  expect(await member.shelfPaths(peer)).toHaveLength(4)

  await owner.stop()
  await expect.poll(() => member.circle.isOnline(peer)).toBe(false)
  expect(await browsed()).toEqual([1, true])
  await expect(member.shelfPaths(peer)).rejects.toThrow(
    'owner is offline. This computer has only a part of their shelf.',
  )
})

test('in a large circle a list is copied once it is browsed, and is then kept current', async () => {
  const [owner, member] = await circleOf('owner', 'member')
  const peer = owner.circle.peerId
  for (const { circle } of [owner, member]) Object.defineProperty(circle, 'isLarge', { value: true })
  await owner.share('Maps', { 'a.txt': 'a' })
  await member.catchUp()
  expect(await namesAt(member, peer)).toEqual([])
  expect((await member.api.shelf.browse({ peer })).rows).toMatchObject([{ name: 'Maps' }])
  await expect.poll(() => namesAt(member, peer)).toEqual(['a.txt'])
  await owner.share('Maps', { 'b.txt': 'b' })
  await expect.poll(() => namesAt(member, peer)).toEqual(['a.txt', 'b.txt'])
})

test('a member with no such protocol needs an update, and one who never stops sending has to wait', async () => {
  const [other, member] = await circleOf('other', 'member')
  const peer = other.circle.peerId
  await untilOnline(member, peer)
  await other.circle.node.unhandle([pullProtocol.id, browseProtocol.id])
  await member.catchUp()
  expect(await member.api.circles.peers({})).toMatchObject([{ online: true, refusal: 'older' }])
  await expect(member.api.shelf.browse({ peer })).rejects.toThrow('other needs to update Shelfmate.')

  let pulls = 0
  other.circle.answer(pullProtocol, ({ after }) => {
    pulls++
    const removed = Array.from({ length: 100 }, (_, number) => number + 1)
    return { ...emptyBatch(undefined), after, last: after + 1, packed: pack(removed, []) }
  })
  await other.circle.exchanges.registered()
  const { members } = catalogOf(member).lists
  members.pullerOf(peer).bounds = { ...BOUNDS, churn: { perSecond: 0.01, burst: 500 } }
  void members.pull(peer)
  await expect.poll(() => members.pullerOf(peer).standing).toBe('behind')
  expect(pulls).toBeLessThan(10)
})
