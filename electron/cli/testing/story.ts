// Plain assertions, so that it runs outside a test runner too.
import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Sandbox, type CommandLine } from './processes.ts'

const PATIENCE_MS = 60_000

const RECIPE = 'Crème brûlée.txt'
const FILM = 'Harbour film.bin'
const NOTES = '東京の地図.txt'
const CONTENT = {
  [RECIPE]: Buffer.from('Cream, yolks and sugar.\n'),
  [FILM]: Buffer.alloc(3_000_001, 'a frame of film'),
  [NOTES]: Buffer.from('駅から北へ。\n'),
}

type Person = ReturnType<Sandbox['profile']>
type Row = Record<string, unknown>

const column = (rows: Row[], field: string) => rows.map((row) => String(row[field])).toSorted()

export async function eventually(check: () => Promise<void>) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
    try {
      return await check()
    } catch (error) {
      if (Date.now() > deadline) throw error
    }
  }
}

async function play(box: Sandbox) {
  const names = ['first', 'second', 'third']
  const people = names.map((name) => box.profile(name))
  const [first, second, third] = people as [Person, Person, Person]
  const download = async (person: Person, folder: string, { name, link }: { name: string; link: string }) => {
    assert.deepEqual(await person.json('get', link), { path: box.path(folder, name) })
    assert.ok(readFileSync(box.path(folder, name)).equals(CONTENT[name as keyof typeof CONTENT]))
  }
  const nodes = await Promise.all(people.map((person) => person.serve()))
  for (const name of names) assert.deepEqual(await box.profile(name).json('name', name), { name })

  // One person creates a circle and shares a folder.
  box.write({
    [`Club/Kitchen/${RECIPE}`]: CONTENT[RECIPE],
    [`Club/${FILM}`]: CONTENT[FILM],
    [`Club/${NOTES}`]: CONTENT[NOTES],
    'Club/.hidden': 'never shared',
  })
  const founder = await first.json('circle', 'create', 'Film club')
  const { id, link, ...shared } = await first.json('share', 'Club')
  assert.deepEqual(shared, { name: 'Club', files: 3, size: Buffer.concat(Object.values(CONTENT)).length })
  assert.match(id, /^[0-9a-f]{64}$/)
  assert.match(link, /^shelfmate:\/\/item\//)
  const { invite } = await first.json('invite')

  // A second pastes the invite, wrapped as by a mail program, browses, searches and downloads two files.
  const joined = await second.json(
    'join',
    invite.slice(0, 60),
    `${invite.slice(60, 90)}\n ${invite.slice(90)}`,
  )
  assert.equal(joined.peers, 1)
  const shelf = await second.json('shelf', founder.peerId)
  assert.deepEqual(column(shelf, 'path'), [`Club/${FILM}`, `Club/Kitchen/${RECIPE}`, `Club/${NOTES}`])
  // The BEP 52 root of a file of one leaf is its SHA-256.
  assert.equal(shelf.find((file: Row) => file.name === RECIPE).id, hash('sha256', CONTENT[RECIPE]))
  const [recipe] = await second.json('search', 'CREME', 'brul')
  assert.deepEqual([recipe.kind, recipe.name], ['file', RECIPE])
  assert.deepEqual(column(await second.json('search', '東京'), 'name'), [NOTES])
  const film = shelf.find((file: Row) => file.name === FILM)
  await download(second, 'second-downloads', recipe)
  await download(second, 'second-downloads', film)

  // A third takes one of those, and is offered the other.
  await third.json('join', invite)
  await download(third, 'third-downloads', recipe)
  await eventually(async () => {
    const offers = await third.json('recommend')
    assert.equal(offers[0]?.id, film.id)
    assert.ok(!column(offers, 'id').includes(recipe.id))
    assert.deepEqual(offers[0].because, [RECIPE])
    assert.ok(offers[0].score > 0)
  })
  await download(third, 'third-downloads', (await third.json('recommend', '--limit', '1'))[0])

  // All three restart and find each other again, with nothing lost.
  const stopped = await Promise.all(nodes.map((node, index) => node.stop(index === 0 ? 'SIGINT' : 'SIGTERM')))
  assert.deepEqual(column(stopped, 'status'), ['0', '0', '0'])
  const restarted = await Promise.all(people.map((person) => person.serve()))
  assert.equal(restarted[0]?.ready.peerId, founder.peerId)
  assert.equal(restarted[1]?.ready.peerId, joined.peerId)
  for (const name of names) {
    await eventually(async () => {
      const online = (await box.profile(name).json('peers')).filter((peer: Row) => peer.online)
      assert.deepEqual(
        column(online, 'name'),
        names.filter((other) => other !== name),
      )
    })
  }
  for (const person of [second, third]) {
    const downloads = await person.json('downloads')
    assert.deepEqual(column(downloads, 'id'), column([film, recipe], 'id'))
    assert.ok(downloads.every((row: Row) => row.state === 'done' && row.bytesDone === row.size))
    assert.deepEqual(column(await person.json('shelf'), 'name'), [RECIPE, FILM])
  }
  assert.deepEqual(column(await first.json('shares'), 'name'), ['Club'])
  const shelfAgain = await third.json('shelf', 'First')
  assert.deepEqual(column(shelfAgain, 'id'), column(shelf, 'id'))
  await download(
    third,
    'third-downloads',
    shelfAgain.find((file: Row) => file.name === NOTES),
  )
}

/** Three people share, find, download, get a recommendation and restart, all through `command`. Throws on a fault. */
export async function playStory(command: CommandLine): Promise<void> {
  const box = new Sandbox(command)
  try {
    await play(box)
  } finally {
    await box.close()
  }
}
