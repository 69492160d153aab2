import { UserError } from '../../../shared/errors.ts'
import type { Invite } from '../../../shared/links.ts'
import { REPLY_ADVICE } from '../../../shared/network-text.ts'
import { bareAddresses } from './addresses.ts'
import type { Circle } from './circle.ts'
import type { Presence } from './presence.ts'

const JOIN_DEADLINE_MS = 20_000
const INTRODUCTIONS_DEADLINE_MS = 2000

function wrongInvite(): UserError {
  return new UserError(
    "This invite was refused: its secret is not the circle's. It may be from before a member was removed. Ask a member for a new invite.",
  )
}

/** An invite to a circle that the user is in may bring a newer secret, but only with the founder's signature. */
export function checkAgainst(circle: Circle, invite: Invite): void {
  circle.secrets.adopt(invite)
  const { secretNumber, secret } = circle.secrets.current
  if (invite.secretNumber >= secretNumber && !Buffer.from(secret).equals(invite.secret)) throw wrongInvite()
}

/** Returns the ids of the other members that the invite lists. */
export function rememberContacts(circle: Circle, invite: Invite): string[] {
  const contacts = invite.members.filter(({ peerId }) => peerId !== circle.peerId)
  circle.members.heardOf(
    contacts.map(({ peerId, addresses }) => ({ peerId, addresses: bareAddresses(addresses), name: '' })),
  )
  return contacts.map(({ peerId }) => peerId)
}

/** Returns once a member that the invite lists has been greeted. */
export async function connect(circle: Circle, presence: Presence, invite: Invite): Promise<void> {
  if (invite.members[0]?.peerId === circle.peerId) return
  const contacts = rememberContacts(circle, invite)
  const signal = AbortSignal.timeout(JOIN_DEADLINE_MS)
  const introduced = await Promise.any(contacts.map((peerId) => presence.greet(peerId, signal))).catch(() => {
    if (circle.onlinePeers().length > 0) return []
    if (contacts.some((peerId) => circle.refusedBy.has(peerId))) throw wrongInvite()
    throw new UserError(
      `Nobody in "${invite.circleName}" answered. Ask whoever invited you to keep Shelfmate running, and try again. ${REPLY_ADVICE}`,
    )
  })
  if (circle.isLarge) return
  // So that a search straight after joining reaches the whole of a small circle.
  const brief = AbortSignal.timeout(INTRODUCTIONS_DEADLINE_MS)
  await Promise.allSettled(
    introduced.map(async (peerId) => {
      if (await circle.reach(peerId, brief, circle.dht.addressesOf(peerId)))
        await presence.greet(peerId, brief)
    }),
  )
}
