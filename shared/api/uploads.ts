import { oc, type } from '@orpc/contract'
import { inCircle } from './common.ts'

/** What one member is taking, or took in the last minutes. */
export interface Upload {
  readonly peerId: string
  readonly peerName: string
  /** The file that was last sent from. */
  readonly name: string
  readonly bytes: number
  readonly bytesPerSecond: number
  readonly isActive: boolean
  /** Epoch milliseconds. */
  readonly activeAt: number
}

export const uploadsContract = {
  /** Active ones first. */
  list: oc.input(inCircle).output(type<Upload[]>()),
}
