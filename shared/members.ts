import type { PeerInfo } from './api/circles.ts'
import { UserError } from './errors.ts'

/** By id, or by a name that only one member has. */
export function findMember(all: PeerInfo[], reference: string): PeerInfo | undefined {
  const folded = reference.normalize().toLowerCase()
  const byId = all.filter(({ peerId }) => peerId === reference)
  const [found, another] =
    byId.length > 0 ? byId : all.filter(({ name }) => name.normalize().toLowerCase() === folded)
  if (another)
    throw new UserError(`Several members are called "${reference}". Give the id of the one you mean.`)
  return found
}
