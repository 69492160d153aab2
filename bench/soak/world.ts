import type { Site } from '../crawl/site.ts'
import type { Dice } from './dice.ts'
import type { Originals } from './originals.ts'
import type { Peer } from './peer.ts'

export interface World {
  readonly peers: Peer[]
  readonly originals: Originals
  readonly site: Site
  /** Adds to the tally of what has happened. */
  readonly count: (what: string, amount?: number) => void
  readonly fault: (what: string) => void
}

/** Something that a member does. */
export type Action = (peer: Peer, dice: Dice, world: World) => unknown
