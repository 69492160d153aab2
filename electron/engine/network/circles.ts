import { randomBytes } from 'node:crypto'
import { generateKeyPair, privateKeyToProtobuf } from '@libp2p/crypto/keys'
import { peerIdFromPrivateKey } from '@libp2p/peer-id'
import { UserError } from '../../../shared/errors.ts'
import { formatInvite, MAX_INVITE_MEMBERS, type Invite } from '../../../shared/links.ts'
import type { Core } from '../store/core.ts'
import { Circle } from './circle.ts'
import { listenHost, type NetworkOptions } from './node.ts'
import { probePort } from './ports.ts'
import { Presence } from './presence.ts'
import type { CircleRow } from './schema.ts'

const JOIN_DEADLINE_MS = 20_000
const INTRODUCTIONS_DEADLINE_MS = 2000

/** A part of the engine that works inside circles. */
export interface CircleService {
  /** Called before the circle goes online: the place to answer protocols and start background work. */
  attach(circle: Circle): void
  /** Called while the circle is still online, before its rows are deleted. */
  leave?(circle: Circle): Promise<void>
}

/** The user's circles, all online together. */
export class Circles {
  readonly #core: Core
  readonly #options: NetworkOptions
  #services: readonly CircleService[] = []
  readonly #running = new Map<Circle, Presence>()
  /** Running, but not the user's to act on: being joined or left. */
  readonly #inPassage = new Set<string>()
  #requestedPort: number | undefined
  #stopped = false

  constructor(core: Core, options: NetworkOptions) {
    this.#core = core
    this.#options = options
  }

  /** A `port` other than 0 goes to the circle that had it last, or else to the current one, or else to the first made. */
  async start(services: readonly CircleService[], port: number): Promise<void> {
    this.#services = services
    const rows = this.#core.store.all<CircleRow>(
      'SELECT * FROM circles ORDER BY port = ? DESC, chosen DESC',
      port,
    )
    if (port !== 0) this.#requestedPort = await probePort(listenHost(this.#options.localOnly), port)
    for (const row of rows) await this.#open(row)
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await Promise.all([...this.#running.keys()].map((circle) => circle.stop()))
  }

  all(): Circle[] {
    return [...this.#running.keys()]
      .filter(({ id }) => !this.#inPassage.has(id))
      .toSorted((a, b) => a.number - b.number)
  }

  byId(id: string): Circle | undefined {
    return this.all().find((circle) => circle.id === id)
  }

  /** The circle that an item link names. */
  ofLink(circleId: string): Circle {
    const circle = this.byId(circleId)
    if (!circle)
      throw new UserError(
        'This link belongs to a circle that you are not in. Ask a member for an invite first.',
      )
    return circle
  }

  current(): Circle | undefined {
    const rows = this.#core.store.all<{ id: string }>('SELECT id FROM circles ORDER BY chosen DESC')
    return rows.map(({ id }) => this.byId(id)).find((circle) => circle !== undefined)
  }

  /** By id or name; with neither, the current circle. */
  resolve(reference?: string): Circle {
    const circle =
      reference === undefined ? this.current() : (this.byId(reference) ?? this.#byLabel(reference))
    if (circle) return circle
    const names = this.all().map(({ row }) => `"${row.label}"`)
    if (names.length === 0)
      throw new UserError('You are in no circle yet. Create one, or join one with an invite.')
    throw new UserError(`You are in no circle named "${reference}". Yours are ${names.join(', ')}.`)
  }

  choose(circle: Circle): Circle {
    this.#core.store.run(
      'UPDATE circles SET chosen = (SELECT max(chosen) + 1 FROM circles) WHERE number = ?',
      circle.number,
    )
    this.#core.changes.notify('circles')
    return circle
  }

  async create(name: string): Promise<Circle> {
    if (this.#byLabel(name))
      throw new UserError(`You already have a circle named "${name}". Choose another name.`)
    const identity = {
      circleId: randomBytes(16).toString('hex'),
      circleName: name,
      secretNumber: 1,
      secret: randomBytes(32),
    }
    return this.choose(await this.#add(identity))
  }

  async join(invite: Invite): Promise<Circle> {
    const { circleId } = invite
    if (this.#inPassage.has(circleId))
      throw new UserError('This circle is being joined or left right now. Try again in a moment.')
    const known = this.byId(circleId)
    if (known) {
      if (!Buffer.from(known.row.secret).equals(invite.secret)) throw wrongInvite()
      // A fresh invite is how a member finds a circle again whose addresses have all changed.
      await this.#connect(known, invite)
      return this.choose(known)
    }
    this.#inPassage.add(circleId)
    try {
      const circle = await this.#add(invite)
      await this.#connect(circle, invite).catch(async (error: unknown) => {
        await this.#remove(circle)
        throw error
      })
      return this.choose(circle)
    } finally {
      this.#inPassage.delete(circleId)
    }
  }

  async leave(circle: Circle): Promise<void> {
    this.#inPassage.add(circle.id)
    try {
      for (const service of this.#services.toReversed()) await service.leave?.(circle)
      await this.#running.get(circle)?.sayGoodbye()
      await this.#remove(circle)
    } finally {
      this.#inPassage.delete(circle.id)
      this.#core.changes.notify('circles', 'peers', 'shelf', 'downloads', 'recommendations')
    }
  }

  inviteTo(circle: Circle): string {
    const { id, name, founder, secret, secret_number } = circle.row
    const others = circle.members.list().filter(({ lastSeen }) => lastSeen !== null)
    others.sort((a, b) => Number(circle.isOnline(b.peerId)) - Number(circle.isOnline(a.peerId)))
    const members = [
      { peerId: circle.peerId, addresses: circle.addresses() },
      ...others
        .slice(0, MAX_INVITE_MEMBERS - 1)
        .map(({ peerId, addresses }) => ({ peerId, addresses: addresses.slice(0, 2) })),
    ]
    return formatInvite({
      circleId: id,
      circleName: name,
      founder,
      secretNumber: secret_number,
      secret,
      members,
    })
  }

  #byLabel(label: string): Circle | undefined {
    const folded = label.trim().normalize().toLowerCase()
    return [...this.#running.keys()].find(({ row }) => row.label.normalize().toLowerCase() === folded)
  }

  async #add(identity: Omit<Invite, 'members' | 'founder'> & { founder?: string }): Promise<Circle> {
    const { store } = this.#core
    const key = await generateKeyPair('Ed25519')
    let label = identity.circleName
    for (let copy = 2; this.#byLabel(label); copy++) label = `${identity.circleName} (${copy})`
    const [row] = store.durably(() =>
      store.all<CircleRow>(
        `INSERT INTO circles (id, name, label, founder, secret_number, secret, private_key)
         VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *`,
        identity.circleId,
        identity.circleName,
        label,
        identity.founder ?? peerIdFromPrivateKey(key).toString(),
        identity.secretNumber,
        identity.secret,
        privateKeyToProtobuf(key),
      ),
    ) as [CircleRow]
    return this.#open(row).catch((error: unknown) => {
      store.run('DELETE FROM circles WHERE number = ?', row.number)
      throw error
    })
  }

  async #open(row: CircleRow): Promise<Circle> {
    const host = listenHost(this.#options.localOnly)
    const requested = this.#requestedPort
    this.#requestedPort = undefined
    // The others remember this peer's port, so it only changes when something else has taken it.
    const port = requested ?? (await probePort(host, row.port).catch(() => probePort(host, 0)))
    this.#core.store.run('UPDATE circles SET port = ? WHERE number = ?', port, row.number)
    const circle = await Circle.create(this.#core, { ...row, port }, this.#options)
    const presence = new Presence(this.#core, circle)
    try {
      for (const service of this.#services) service.attach(circle)
      await circle.start()
      if (this.#stopped) throw new UserError('Shelfmate is stopping.')
    } catch (error) {
      await circle.stop()
      throw error
    }
    this.#running.set(circle, presence)
    presence.start()
    return circle
  }

  async #remove(circle: Circle): Promise<void> {
    await circle.stop()
    this.#running.delete(circle)
    this.#core.store.run('DELETE FROM circles WHERE number = ?', circle.number)
  }

  async #connect(circle: Circle, invite: Invite): Promise<void> {
    const presence = this.#running.get(circle)
    const contacts = invite.members.filter(({ peerId }) => peerId !== circle.peerId)
    const isOwnInvite = contacts.length < invite.members.length
    if (!presence || isOwnInvite) return
    circle.members.heardOf(contacts.map((contact) => ({ ...contact, name: '' })))
    const signal = AbortSignal.timeout(JOIN_DEADLINE_MS)
    const introduced = await Promise.any(contacts.map(({ peerId }) => presence.greet(peerId, signal))).catch(
      () => {
        if (circle.onlinePeers().length > 0) return []
        if (contacts.some(({ peerId }) => circle.refusedBy.has(peerId))) throw wrongInvite()
        throw new UserError(
          `Nobody in "${invite.circleName}" answered. Ask whoever invited you to keep Shelfmate running, check that you are on the same network, and try again.`,
        )
      },
    )
    // So that a search straight after joining reaches the whole of a small circle.
    const brief = AbortSignal.timeout(INTRODUCTIONS_DEADLINE_MS)
    await Promise.allSettled(introduced.slice(0, 20).map((peerId) => presence.greet(peerId, brief)))
  }
}

function wrongInvite(): UserError {
  return new UserError(
    "This invite was refused: its secret is not the circle's. Ask a member for a new invite.",
  )
}
