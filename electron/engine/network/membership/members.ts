import type { Refusal } from '../../../../shared/api/circles.ts'
import { MAX_MEMBER_ADDRESSES, type Contact } from '../../../../shared/links.ts'
import { distinctNames, unnamed } from '../../../../shared/members.ts'
import type { Store } from '../../store/index.ts'

export const MAX_REMEMBERED = 1000

export interface NamedContact extends Contact {
  readonly name: string
}

export interface Member extends NamedContact {
  readonly lastSeen: number | null
}

type Tell = (change: 'blocked' | 'unblocked' | 'left' | 'refused' | 'noticed', peerId: string) => void
type Self = () => Omit<NamedContact, 'addresses'>
type MemberRow = Omit<Member, 'addresses'> & { readonly addresses: string }

const SELECT = `SELECT peer_id AS peerId, name, addresses, last_seen AS lastSeen FROM members WHERE circle = ? AND NOT has_left`

function fromRow(row: MemberRow): Member {
  return { ...row, addresses: JSON.parse(row.addresses) as string[] }
}

/** The members of one circle that this peer remembers. */
export class Members {
  /** Those who connect, but lack a protocol that this version needs. */
  readonly outdated = new Set<string>()
  readonly #store: Store
  readonly #circle: number
  readonly #tell: Tell
  readonly #self: Self | undefined
  /** Kept until a name may have changed, since every search hit asks for one. */
  #shown: { ownName: string | undefined; names: Map<string, string> } | undefined

  constructor(store: Store, circle: number, tell: Tell, self?: Self) {
    this.#self = self
    this.#tell = tell
    this.#store = store
    this.#circle = circle
  }

  /** Those seen most recently come first. */
  list(limit = MAX_REMEMBERED): Member[] {
    return this.#store
      .all<MemberRow>(`${SELECT} ORDER BY last_seen DESC LIMIT ?`, this.#circle, limit)
      .map(fromRow)
  }

  count(): number {
    return this.#store.count('SELECT count(*) FROM members WHERE circle = ? AND NOT has_left', this.#circle)
  }

  get(peerId: string): Member | undefined {
    const row = this.#store.get<MemberRow>(`${SELECT} AND peer_id = ?`, this.#circle, peerId)
    return row && fromRow(row)
  }

  /** With a mark if it could pass for another member's, or for the user's own. */
  nameOf(peerId: string): string {
    const self = this.#self?.()
    if (!this.#shown || this.#shown.ownName !== self?.name) {
      const others = this.#store.all<{ peerId: string; name: string; hasLeft: number }>(
        `SELECT peer_id AS peerId, name, 0 AS hasLeft FROM blocked_members WHERE circle = @circle
         UNION ALL SELECT peer_id, name, has_left FROM members WHERE circle = @circle AND NOT (has_left AND
           peer_id IN (SELECT peer_id FROM blocked_members WHERE circle = @circle))`,
        { circle: this.#circle },
      )
      const all = [...others, ...(self ? [{ ...self, hasLeft: 0 }] : [])]
      const byId = new Map(all.map((one) => [one.peerId, { ...one, hasLeft: one.hasLeft === 1 }]))
      this.#shown = { ownName: self?.name, names: distinctNames([...byId.values()]) }
    }
    return this.#shown.names.get(peerId) ?? unnamed(peerId)
  }

  /** What a member says of itself. */
  met({ peerId, name, addresses }: NamedContact): void {
    if (this.get(peerId)?.name !== name) this.#shown = undefined
    this.#store.run(
      'REPLACE INTO members VALUES (?, ?, ?, ?, ?, 0)',
      this.#circle,
      peerId,
      name,
      JSON.stringify(addresses),
      Date.now(),
    )
    this.#forgetOldest()
  }

  /**
   * What others say of members. It can add addresses, but never renames a member or takes its best addresses away.
   * Returns the ids of those of whom something new was said.
   */
  heardOf(contacts: NamedContact[]): string[] {
    return this.#store.transaction(() => {
      const news = contacts.filter(({ peerId, name, addresses }) => {
        const member = this.get(peerId)
        if (!member) return !this.hasLeft(peerId)
        return (name && !member.name) || addresses.some((address) => !member.addresses.includes(address))
      })
      if (news.length > 0) this.#shown = undefined
      for (const { peerId, name, addresses } of news) {
        const known = this.get(peerId)?.addresses.slice(0, MAX_MEMBER_ADDRESSES / 2) ?? []
        this.#store.run(
          `INSERT INTO members VALUES (?, ?, ?, ?, NULL, 0) ON CONFLICT DO UPDATE
           SET addresses = excluded.addresses, name = iif(name = '', excluded.name, name)`,
          this.#circle,
          peerId,
          name,
          JSON.stringify([...new Set([...known, ...addresses])].slice(0, MAX_MEMBER_ADDRESSES)),
        )
      }
      if (news.length > 0) this.#forgetOldest()
      return news.map(({ peerId }) => peerId)
    })
  }

  seen(peerId: string): void {
    this.#store.run(
      'UPDATE members SET last_seen = ? WHERE circle = ? AND peer_id = ?',
      Date.now(),
      this.#circle,
      peerId,
    )
  }

  /** The name stays, to say on whose invite others joined. */
  left(peerId: string): void {
    const wasKnown = this.get(peerId) !== undefined
    this.#store.run(
      `REPLACE INTO members VALUES (@circle, @peerId,
         coalesce((SELECT name FROM members WHERE circle = @circle AND peer_id = @peerId), ''), '[]', @now, 1)`,
      { circle: this.#circle, peerId, now: Date.now() },
    )
    this.#shown = undefined
    if (wasKnown) this.#tell('left', peerId)
  }

  forget(peerId: string): void {
    this.#store.run('DELETE FROM members WHERE circle = ? AND peer_id = ?', this.#circle, peerId)
    this.#shown = undefined
  }

  /** Lets what others say of the peer bring it back. */
  forgetLeaving(peerId: string): void {
    this.#store.run('DELETE FROM members WHERE circle = ? AND peer_id = ? AND has_left', this.#circle, peerId)
  }

  /** Kept until the member is met again. */
  refusedBy(peerId: string, refusal: Refusal): void {
    if (!this.get(peerId) || this.refusals().get(peerId) === refusal) return
    this.#store.run('REPLACE INTO refusals VALUES (?, ?, ?)', this.#circle, peerId, refusal)
    this.#tell('refused', peerId)
  }

  refusals(): Map<string, Refusal> {
    const sql = 'SELECT peer_id, reason FROM refusals WHERE circle = ?'
    const rows = this.#store.all<{ peer_id: string; reason: Refusal }>(sql, this.#circle)
    return new Map(rows.map(({ peer_id, reason }) => [peer_id, reason]))
  }

  forgetRefusal(peerId: string): void {
    this.#store.run('DELETE FROM refusals WHERE circle = ? AND peer_id = ?', this.#circle, peerId)
  }

  /** Those that the user has seen listed. */
  noticed(): Set<string> {
    const sql = 'SELECT peer_id FROM noticed_members WHERE circle = ?'
    return new Set(this.#store.all<{ peer_id: string }>(sql, this.#circle).map(({ peer_id }) => peer_id))
  }

  notice(peerIds: string[]): void {
    const noticed = this.noticed()
    const added = peerIds.filter((peerId) => this.get(peerId) && !noticed.has(peerId))
    this.#store.transaction(() => {
      for (const peerId of added)
        this.#store.run('REPLACE INTO noticed_members VALUES (?, ?)', this.#circle, peerId)
    })
    for (const peerId of added) this.#tell('noticed', peerId)
  }

  isBlocked(peerId: string): boolean {
    return (
      this.#store.count(
        'SELECT 1 FROM blocked_members WHERE circle = ? AND peer_id = ?',
        this.#circle,
        peerId,
      ) > 0
    )
  }

  block(peerId: string): void {
    this.#store.run(
      'INSERT OR IGNORE INTO blocked_members VALUES (?, ?, ?)',
      this.#circle,
      peerId,
      this.get(peerId)?.name ?? '',
    )
    this.#tell('blocked', peerId)
  }

  unblock(peerId: string): void {
    this.#store.run('DELETE FROM blocked_members WHERE circle = ? AND peer_id = ?', this.#circle, peerId)
    this.#shown = undefined
    this.#tell('unblocked', peerId)
  }

  /** With the names that they had when they were blocked. */
  blocked(): Omit<NamedContact, 'addresses'>[] {
    return this.#store.all(
      'SELECT peer_id AS peerId, name FROM blocked_members WHERE circle = ?',
      this.#circle,
    )
  }

  /** By its own choice, or by removal. */
  hasLeft(peerId: string): boolean {
    return (
      this.#store.count(
        `SELECT coalesce((SELECT has_left FROM members WHERE circle = @circle AND peer_id = @peerId),
           (SELECT number % 2 FROM departures WHERE circle = @circle AND peer_id = @peerId), 0)`,
        { circle: this.#circle, peerId },
      ) > 0
    )
  }

  #forgetOldest(): void {
    this.#store.run(
      `DELETE FROM members WHERE circle = @circle AND peer_id IN
         (SELECT peer_id FROM members WHERE circle = @circle ORDER BY last_seen DESC LIMIT -1 OFFSET @kept)`,
      { circle: this.#circle, kept: MAX_REMEMBERED },
    )
  }
}
