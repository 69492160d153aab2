import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { inCircle, linkInput } from './common.ts'

export interface CircleInfo {
  readonly id: string
  readonly name: string
  readonly current: boolean
  /** The user's own id in this circle. */
  readonly peerId: string
  readonly isFounder: boolean
  /** How many other members are connected. */
  readonly online: number
}

export interface PeerInfo {
  readonly peerId: string
  readonly name: string
  readonly online: boolean
  readonly isFounder: boolean
  /** Epoch milliseconds, or null for a member only heard of. */
  readonly lastSeen: number | null
}

const circleName = z
  .string()
  .trim()
  .min(1, 'Give the circle a name.')
  .max(60, 'A name can have up to 60 characters.')

export const circlesContract = {
  list: oc.output(type<CircleInfo[]>()),
  /** Makes the new circle current. */
  create: oc.input(z.object({ name: circleName })).output(type<CircleInfo>()),
  /** Returns once a member is connected, and makes the circle current. A failed join leaves nothing behind. */
  join: oc.input(z.object({ invite: linkInput })).output(type<CircleInfo>()),
  use: oc.input(inCircle.required()).output(type<CircleInfo>()),
  /** Withdraws the card and forgets the circle. Files stay on disk. */
  leave: oc.input(inCircle).output(type<CircleInfo>()),
  invite: oc.input(inCircle).output(type<{ invite: string }>()),
  /** The other members, online first. */
  peers: oc.input(inCircle).output(type<PeerInfo[]>()),
}
