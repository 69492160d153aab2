import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { byteStream } from '@libp2p/utils'
import { encode } from 'cborg'
import { expect, onTestFinished } from 'vitest'
import type { Wait } from '../../../shared/api/downloads.ts'
import type { Item } from '../../../shared/items.ts'
import { createEngine, type Engine } from '../index.ts'
import { fromHex } from '../lib/hex.ts'
import { PULL_PROTOCOL } from '../transfer/messages.ts'

type DownloadOptions = { to?: string; isPrivate?: boolean; only?: string[] }
export type Files = Record<string, string | Uint8Array>

/** A folder that is deleted when the test ends. */
export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'shelfmate-test-')))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  return dir
}

export function writeFiles(dir: string, files: Files) {
  mkdirSync(dir, { recursive: true })
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), content)
  }
  return dir
}

/** A real engine with a home folder of its own. It stops when the test ends. */
export class Peer {
  readonly home = scratch()
  readonly profileDir = join(this.home, 'profile')
  readonly downloadsDir = join(this.home, 'Downloads')
  engine!: Engine
  /** Used from the next start on. */
  meetingPoints: string[] = []

  static async start(name: string) {
    const peer = new Peer()
    await peer.start()
    onTestFinished(() => peer.stop())
    await peer.api.settings.update({ name })
    return peer
  }

  get api() {
    return this.engine.api
  }

  get parts() {
    return this.engine.parts
  }

  /** The current circle. */
  get circle() {
    return this.parts.circles.resolve()
  }

  async start() {
    this.engine = await createEngine({
      profileDir: this.profileDir,
      downloadsDir: this.downloadsDir,
      localOnly: true,
      meetingPoints: this.meetingPoints,
    })
  }

  stop() {
    return this.engine.stop()
  }

  async restart() {
    await this.stop()
    await this.start()
  }

  async join(member: Peer) {
    return this.api.circles.join(await member.api.circles.invite({}))
  }

  /** Writes a folder in the home folder, shares it, and waits until it is indexed. */
  async share(folder: string, files: Files = {}) {
    const path = writeFiles(join(this.home, folder), files)
    return this.api.shelf.indexed(await this.api.shelf.share({ path }))
  }

  /** Returns once its catalogue has what the peers share now, with the details of their files. */
  async catchUp(...peers: Peer[]) {
    await Promise.all([this, ...peers].map((peer) => peer.parts.shelf.descriptions.idle()))
    await this.parts.catalog.in(this.circle).refresh()
  }

  async shelfPaths(peer?: string) {
    return (await this.api.shelf.files({ peer })).rows.map(({ path }) => path).toSorted()
  }

  async file(name: string) {
    const found = (await this.api.shelf.files({})).rows.find((row) => row.name === name)
    if (!found) throw new Error(`${name} is not on the shelf`)
    return found
  }

  /** The complete answer of the circle. */
  search(query: string) {
    return this.api.search.complete({ query })
  }

  /** Asks a holder for a file's first byte with no question before, and returns its answer. */
  async pull(holder: Peer | string, { id, size }: { id: string; size: number }) {
    const stream = await this.circle.openStream(
      typeof holder === 'string' ? holder : holder.circle.peerId,
      PULL_PROTOCOL,
      this.circle.lifetime.signal,
    )
    const request = encode([0, [[fromHex(id), size, 0, 1]]])
    const bytes = byteStream(stream)
    await bytes.write(Buffer.concat([Buffer.of(0, 0, 0, request.length), request]))
    const answer = await bytes.read()
    stream.abort(new Error('Enough'))
    return [...(answer?.subarray() ?? [])]
  }

  /** Starts a download, and returns its number once some of it is here. */
  async begin(link: string, options: DownloadOptions = {}, bytes = 2 ** 20) {
    const { number } = await this.api.downloads.add({ link, ...options })
    await expect
      .poll(async () => (await this.api.downloads.get({ number })).bytesDone)
      .toBeGreaterThanOrEqual(bytes)
    return number
  }

  /** How an item stands on this peer's disk. */
  async copyOf(item: Item & { version?: number; link?: string }) {
    return (await this.api.downloads.copies({ items: [item] }))[0]!
  }

  /** Starts a download, and returns once it waits for this cause. */
  async waitFor(link: string, cause: Wait['cause'], options: DownloadOptions = {}) {
    const { number } = await this.api.downloads.add({ link, ...options })
    await expect.poll(() => this.api.downloads.get({ number })).toMatchObject({ wait: { cause } })
    return this.api.downloads.get({ number })
  }

  async download(link: string, options: DownloadOptions = {}) {
    const { number } = await this.api.downloads.add({ link, ...options })
    const done = await this.api.downloads.finished({ number })
    return { ...done, path: done.path as string }
  }
}

/** One peer for each name, all connected in a circle that the first founded. */
export async function circleOf<const Names extends string[]>(...names: Names) {
  const peers = await Promise.all(names.map((name) => Peer.start(name)))
  const [founder, ...others] = peers as [Peer, ...Peer[]]
  await founder.api.circles.create({ name: 'Test circle' })
  for (const peer of others) await peer.join(founder)
  await expect
    .poll(() => peers.every((peer) => peer.circle.onlinePeers().length === others.length))
    .toBe(true)
  return peers as { [Index in keyof Names]: Peer }
}
