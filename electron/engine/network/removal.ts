import { z } from 'zod'
import { UserError } from '../../../shared/errors.ts'
import type { Circle } from './circle.ts'
import { MAX_REMEMBERED } from './members.ts'
import { defineProtocol } from './messages.ts'
import { signedRollField } from './secrets.ts'

const rollProtocol = defineProtocol({
  id: '/shelfmate/roll/1',
  request: z.null(),
  reply: signedRollField.nullable(),
  maxRequestBytes: 16,
  maxReplyBytes: 524_288,
  rate: { perSecond: 2, burst: 64 },
})

/** Serves the founder's roll and acts on a new one. Returns what to call with the number of a peer's roll. */
export function followRemovals(circle: Circle): (peerId: string, number: number) => void {
  const { secrets, members, lifetime } = circle
  circle.answer(rollProtocol, () => secrets.signedRoll() ?? null)
  secrets.on('rolled', (removed) => {
    for (const peerId of removed) {
      // One that is connected under the new secret has been invited back.
      if (
        peerId === circle.peerId ||
        (circle.isOnline(peerId) && secrets.rollNumber <= secrets.current.secretNumber)
      )
        continue
      const wasKnown = members.get(peerId) !== undefined
      members.left(peerId)
      if (wasKnown) circle.emit('left', peerId)
    }
  })
  return (peerId, number) => {
    if (number <= secrets.rollNumber) return
    lifetime.run('fetching the roll', async () => {
      const signed = await circle.ask(peerId, rollProtocol, null)
      if (signed) secrets.keepRoll(signed)
    })
  }
}

/** Seals a new secret to everyone else. Those who are away get theirs from any member when they return. */
export async function removeMember(circle: Circle, peerId: string): Promise<void> {
  const { members, row, secrets } = circle
  if (circle.peerId !== row.founder)
    throw new UserError(`Only the founder of "${row.label}" can remove a member. You can block one instead.`)
  if (members.count() >= MAX_REMEMBERED)
    throw new UserError(
      `This circle has over ${MAX_REMEMBERED} members, and a removal would lock out those that you have not met. Block the member instead.`,
    )
  // The founder gets one too, in case its profile is later restored from an older backup.
  await secrets.replace(peerId, () => [circle.peerId, ...members.list().map((member) => member.peerId)])
}
