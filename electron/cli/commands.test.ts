import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { formatInvite, formatItemLink, parseInvite, parseItemLink } from '../../shared/links.ts'
import { Sandbox } from './testing/processes.ts'

const box = new Sandbox()
const [first, second] = [box.profile('first'), box.profile('second')]
const failure = (cause: string) => ({ status: 1, stdout: '', stderr: expect.stringContaining(cause) })
let firstId: string
let invite: string

beforeAll(async () => {
  firstId = (await Promise.all([first.serve(), second.serve()]))[0].ready.peerId
  invite = (await first.json('invite')).invite
  await second.json('join', 'Come', 'in:', `<${invite}>`, 'See you')
})
afterAll(() => box.close())

test('a wrong invite names its cause and changes nothing', async () => {
  const outsider = box.profile('outsider')
  const node = await outsider.serve()
  const altered = formatInvite({ ...parseInvite(invite), expiresAt: null })
  expect(await outsider.run('join', 'hello')).toEqual(failure('not a Shelfmate link'))
  expect(await outsider.run('join', invite.slice(0, 70))).toEqual(failure('cut short'))
  expect(await outsider.run('join', altered)).toEqual(failure('invite was refused'))
  expect(await outsider.json('circle', 'list')).toMatchObject([{ peerId: node.ready.peerId, current: true }])
  await node.stop()
})

test('invites are made with terms, listed and cancelled', async () => {
  const made = await first.json('invite', '--days', '2', '--uses', '3')
  expect(made.expiresAt - parseInvite(made.invite).madeAt).toBe(2 * 86_400_000)
  expect(await first.json('invite', '--days', 'never')).toMatchObject({ expiresAt: null })
  expect(await first.run('invite', '--days', '0')).toMatchObject({
    stderr: expect.stringContaining('above 0'),
  })
  expect((await first.run('invites')).stdout).toContain(`${made.id.slice(0, 8)}  For 3 people, until`)
  expect(await first.json('cancel-invite', made.id.slice(0, 8))).toMatchObject({ uses: 3, usedBy: [] })
  expect(await first.run('cancel-invite', made.id)).toEqual(failure('no open invite'))
})

test('a missing path, an unknown circle and a long name are named', async () => {
  expect(await first.run('share', 'not-there')).toEqual(failure(box.path('not-there')))
  expect(await first.run('peers', '--circle', 'Nowhere')).toEqual(failure('Nowhere'))
  expect(await first.run('name', 'x'.repeat(61))).toEqual(failure('up to 60 characters'))
})

test('circles are made, named before or after a command, chosen and left', async () => {
  const [{ name: home }] = await first.json('circle', 'list')
  await first.json('circle', 'create', 'Family')
  expect(await first.json('peers')).toEqual([])
  expect(await first.json('--circle', home, 'peers')).toMatchObject([{ online: true }])
  expect(await first.json('peers', '--circle', home)).toMatchObject([{ online: true }])
  await first.json('circle', 'use', home)
  expect((await first.run('circle', 'list')).stdout).toBe(`*  1 online  ${home}\n   0 online  Family\n`)
  await first.json('circle', 'leave', 'Family')
  expect(await first.json('circle', 'list')).toMatchObject([{ name: home, current: true }])
})

test('a blocked and a removed member are told so, and a founder who leaves is told what that ends', async () => {
  const [[{ name: home }], name] = [await first.json('circle', 'list'), 'Club']
  await first.json('circle', 'create', name)
  const { peerId } = await second.json('join', (await first.json('invite')).invite)
  await first.json('block', peerId)
  expect((await second.run('peers')).stdout).toContain('has blocked you')
  expect(await first.json('allow-removing', `#${peerId.slice(-6)}`)).toMatchObject({ peerId })
  expect((await first.run('peers')).stdout).toMatch(
    /\n {2}may remove members; joined \d{4}-\d\d-\d\d on your invite\n/,
  )
  expect(await first.json('remove', peerId, '--with-invited')).toMatchObject({ peerId, alsoRemoved: [] })
  await expect.poll(async () => (await second.run('peers')).stderr).toContain('has removed you')
  expect((await second.run('search', 'anything')).stderr).toContain('has removed you')
  expect((await first.run('circle', 'leave', name)).stdout).toContain('only members who were allowed to')
  await second.json('circle', 'leave', name)
  expect(await first.json('circle', 'list')).toMatchObject([{ name: home, current: true }])
})

test('a private folder download lands relative to the caller, and stays off the shelf', async () => {
  box.write({ 'Letters/2020/May.txt': 'Dear all' })
  const { link } = await first.json('share', './Letters/')
  const saved = await second.json('get', link.slice(0, 40), '--private', link.slice(40), '--to', 'here')
  expect(saved).toEqual({ path: box.path('here', 'Letters') })
  expect(readFileSync(box.path('here/Letters/2020/May.txt'), 'utf8')).toBe('Dear all')
  expect(await second.json('shelf')).toEqual([])
  await first.json('unshare', 'Letters')
  expect(await second.json('shelf', firstId)).toEqual([])
})

test('the library lists works by kind or section, with links that fetch them', async () => {
  box.write({
    'Videos/Heat.1995.720p.mkv': 'heat',
    'Videos/Fargo.S01E01.mkv': 'fargo',
    'Videos/Notes.pdf': '%',
  })
  await first.json('share', 'Videos')
  const [heat, ...others] = await second.json('library', '--kind', 'Movies')
  expect(others).toEqual([])
  expect(heat).toMatchObject({
    kind: 'film',
    title: 'Heat',
    creator: null,
    year: 1995,
    holders: [{ peerId: firstId }],
    have: false,
  })
  expect(await second.json('get', heat.link, '--private', '--to', 'here')).toEqual({
    path: box.path('here', heat.name),
  })
  expect((await second.run('library', '--kind', 'films')).stdout).toMatch(
    /^Fargo, Season 1 .*from .*\n.*\nHeat .*you have it\)\n.*\n$/,
  )
  expect(await second.run('library', '--kind', 'toys')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('album'),
  })
  await first.json('unshare', 'Videos')
})

test('a long shelf is one JSON value, and a reader may leave early', async () => {
  const names = Array.from({ length: 2500 }, (_, index) => `Many/${index}.txt`)
  box.write(Object.fromEntries(names.map((name) => [name, name])))
  await first.json('share', 'Many')
  const rows: { path: string }[] = await second.json('shelf', firstId)
  expect(rows.map(({ path }) => path).toSorted()).toEqual(names.toSorted())

  expect((await second.run('search', 'many')).stderr).toContain('There may be more')

  const { child, ended } = first.spawn('shelf', '--links')
  child.stdout.once('data', () => child.stdout.destroy())
  expect(await ended).toMatchObject({ status: 0, stderr: '' })
  await first.json('unshare', 'Many')
})

test('the links in a message are shown by search, and fetched by get', async () => {
  box.write({ 'a.txt': 'a', 'b.txt': 'b' })
  const [a, b] = [(await first.json('share', 'a.txt')).link, (await first.json('share', 'b.txt')).link]
  const message = `Try "${a}" and\n> ${b.slice(0, 50)}\n> ${b.slice(50)}\nBye`
  expect(await second.json('search', message)).toMatchObject([{ name: 'a.txt', link: a }, { name: 'b.txt' }])
  expect(await second.run('search', `Join ${invite} now`)).toEqual(failure('shelfmate join'))
  const paths = ['a.txt', 'b.txt'].map((name) => box.path('both', name))
  expect(await second.json('get', message, '--to', 'both')).toEqual({ path: paths[0], paths })
})

test('a download outlives the command that waits for it, and its name cannot drive the terminal', async () => {
  box.write({ 'Note.txt': 'a note' })
  const real = parseItemLink((await first.json('share', 'Note.txt')).link)
  const unheld = formatItemLink({
    ...real,
    item: { ...real.item, id: 'ab'.repeat(32), name: 'red\u001b[31m\u009b' },
  })
  const waiting = second.spawn('get', unheld)
  const listed = expect.objectContaining({ id: 'ab'.repeat(32), state: 'waiting', bytesDone: 0, size: 6 })
  await expect.poll(() => second.json('downloads')).toContainEqual(listed)
  await waiting.stop('SIGINT')
  expect(await second.json('downloads')).toContainEqual(listed)

  const { stdout } = await second.run('downloads')
  expect(stdout).toMatch(/^\d+ +waiting +0% +6 bytes +red/m)
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
})
