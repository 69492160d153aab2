import { randomBytes } from 'node:crypto'
import { generateKeyPair, privateKeyToProtobuf } from '@libp2p/crypto/keys'
import { peerIdFromPrivateKey } from '@libp2p/peer-id'
import type { NetworkStatus } from '../../../shared/api/circles.ts'
import { UserError } from '../../../shared/errors.ts'
import { formatInvite, type Invite } from '../../../shared/links.ts'
import type { Core } from '../store/core.ts'
import { Circle, type Network } from './circle.ts'
import { checkAgainst, connect, rememberContacts } from './joining.ts'
import { Pacer } from './limits.ts'
import type { NetworkOptions } from './node.ts'
import { Outreach } from './outreach.ts'
import { probePort } from './ports.ts'
import { Presence } from './presence.ts'
import { inviteContacts, statusOf } from './reachability.ts'
import { Routes } from './routes.ts'
import type { CircleRow } from './schema.ts'
import { NetworkSettingsStore } from './settings.ts'

const RELAY_BURST_BYTES = 131_072

interface Running {
  readonly presence: Presence
  readonly outreach: Outreach
}

/** A part of the engine that works inside circles. */
export interface CircleService {
  /** Called before the circle goes online: the place to answer protocols and start background work. */
  attach(circle: Circle): void
  /** Called while the circle is still online, before its rows are deleted. */
  leave?(circle: Circle): Promise<void>
}

/** The user's circles, all online together. */
export class Circles {
  readonly settings: NetworkSettingsStore
  readonly #core: Core
  readonly #network: Network
  #services: readonly CircleService[] = []
  readonly #running = new Map<Circle, Running>()
  /** Running, but not the user's to act on: being joined or left. */
  readonly #inPassage = new Set<string>()
  #requestedPort: number | undefined
  #stopped = false

  constructor(core: Core, options: NetworkOptions) {
    this.#core = core
    const settings = (this.settings = new NetworkSettingsStore(core))
    const relayed = new Pacer(() => ({
      perSecond: settings.current.relayLimit * 1024,
      burst: RELAY_BURST_BYTES,
    }))
    this.#network = {
      ...options,
      settings,
      routes: new Routes(options.localOnly, settings),
      relayDelay: (bytes) => (settings.current.relayLimit > 0 ? relayed.spend('all', bytes) : 0),
    }
  }

  /** A `port` other than 0 goes to the circle that had it last, or else to the current one, or else to the first made. */
  async start(services: readonly CircleService[], port: number): Promise<void> {
    this.#services = services
    const rows = this.#core.store.all<CircleRow>(
      'SELECT * FROM circles ORDER BY port = ? DESC, chosen DESC',
      port,
    )
    if (port !== 0) this.#requestedPort = await this.#probe(port)
    for (const row of rows) await this.#open(row)
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await Promise.all([...this.#running.keys()].map((circle) => this.#close(circle)))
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

  /** Returns once a member is connected. A fresh invite also finds a circle again whose addresses have all changed. */
  join(invite: Invite): Promise<Circle> {
    return this.#enter(invite, (circle) => connect(circle, this.#partsOf(circle).presence, invite))
  }

  /** Joins without reaching anyone, so that a member can dial this peer instead. */
  joinUnanswered(invite: Invite): Promise<Circle> {
    return this.#enter(invite, async (circle) => {
      rememberContacts(circle, invite)
      this.retry(circle)
      await this.#partsOf(circle).outreach.untilMapped()
    })
  }

  async leave(circle: Circle): Promise<void> {
    this.#inPassage.add(circle.id)
    try {
      for (const service of this.#services.toReversed()) await service.leave?.(circle)
      await this.#running.get(circle)?.presence.sayGoodbye()
      await this.#remove(circle)
    } finally {
      this.#inPassage.delete(circle.id)
      this.#core.changes.notify('circles', 'peers', 'shelf', 'downloads', 'recommendations')
    }
  }

  inviteTo(circle: Circle): string {
    const { id: circleId, name: circleName, founder } = circle.row
    return formatInvite({
      circleId,
      circleName,
      founder,
      ...circle.secrets.current,
      members: inviteContacts(circle),
    })
  }

  statusOf(circle: Circle): NetworkStatus {
    return statusOf(circle, this.#partsOf(circle).presence)
  }

  /** Dials the members that are away now, without the usual wait. */
  retry(circle: Circle): void {
    this.#partsOf(circle).presence.redialler.tryAgain()
    this.#core.changes.notify('peers')
  }

  async #enter(invite: Invite, arrive: (circle: Circle) => Promise<void>): Promise<Circle> {
    const { circleId } = invite
    if (this.#inPassage.has(circleId))
      throw new UserError('This circle is being joined or left right now. Try again in a moment.')
    const known = this.byId(circleId)
    if (known) {
      checkAgainst(known, invite)
      await arrive(known)
      return this.choose(known)
    }
    this.#inPassage.add(circleId)
    try {
      const circle = await this.#add(invite)
      await arrive(circle).catch(async (error: unknown) => {
        await this.#remove(circle)
        throw error
      })
      return this.choose(circle)
    } finally {
      this.#inPassage.delete(circleId)
    }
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
        `INSERT INTO circles (id, name, label, founder, secret_number, secret, secret_signature, private_key)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
        identity.circleId,
        identity.circleName,
        label,
        identity.founder ?? peerIdFromPrivateKey(key).toString(),
        identity.secretNumber,
        identity.secret,
        identity.secretSignature ?? null,
        privateKeyToProtobuf(key),
      ),
    ) as [CircleRow]
    return this.#open(row).catch((error: unknown) => {
      store.run('DELETE FROM circles WHERE number = ?', row.number)
      throw error
    })
  }

  async #open(row: CircleRow): Promise<Circle> {
    const requested = this.#requestedPort
    this.#requestedPort = undefined
    // The others remember this peer's port, so it only changes when something else has taken it.
    const port = requested ?? (await this.#probe(row.port).catch(() => this.#probe(0)))
    this.#core.store.run('UPDATE circles SET port = ? WHERE number = ?', port, row.number)
    const circle = await Circle.create(this.#core, { ...row, port }, this.#network)
    const presence = new Presence(this.#core, circle)
    try {
      for (const service of this.#services) service.attach(circle)
      await circle.start()
      if (this.#stopped) throw new UserError('Shelfmate is stopping.')
    } catch (error) {
      await circle.stop()
      throw error
    }
    const outreach = new Outreach(circle, presence)
    this.#running.set(circle, { presence, outreach })
    presence.redialler.start()
    outreach.start()
    return circle
  }

  async #remove(circle: Circle): Promise<void> {
    await this.#close(circle)
    this.#running.delete(circle)
    this.#core.store.run('DELETE FROM circles WHERE number = ?', circle.number)
  }

  #partsOf(circle: Circle): Running {
    const running = this.#running.get(circle)
    if (!running) throw new UserError('You have left this circle.')
    return running
  }

  async #close(circle: Circle): Promise<void> {
    await Promise.all([circle.stop(), this.#running.get(circle)?.outreach.stop()])
  }

  #probe(port: number): Promise<number> {
    return probePort(this.#network.localOnly ? '127.0.0.1' : '0.0.0.0', port)
  }
}
