import { oc, type } from '@orpc/contract'
import type { Item } from '../items.ts'
import { inCircle } from './common.ts'

export interface Taking {
  readonly bytes: number
  readonly bytesPerSecond: number
  readonly isActive: boolean
  /** Epoch milliseconds. */
  readonly activeAt: number
}

/** What one member is taking, or took in the last minutes. */
export interface Upload extends Taking {
  readonly peerId: string
  readonly peerName: string
  /** The file that was last sent from. */
  readonly name: string
  /** The last 50 that were begun, newest first. */
  readonly files: (Taking & Omit<Item, 'kind'>)[]
}

export const uploadsContract = {
  /** Active ones first. */
  list: oc.input(inCircle).output(type<Upload[]>()),
}
