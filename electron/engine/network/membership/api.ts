import type { circlesContract, PeerInfo } from '../../../../shared/api/circles.ts'
import type { membersContract, NamedMember } from '../../../../shared/api/members.ts'
import { UserError } from '../../../../shared/errors.ts'
import { findMember } from '../../../../shared/members.ts'
import { procedures, type Handlers } from '../../lib/procedures.ts'
import type { CircleNode } from '../circle-node.ts'
import type { CircleManager } from '../circles.ts'
import { punchObstacleOf } from '../reachability/obstacles.ts'
import { blockMember } from './blocking.ts'
import { removeMembers, setRemover } from './removal.ts'

function peersOf(circle: CircleNode): PeerInfo[] {
  const { members, secrets, invites, row } = circle
  const [refusals, noticed] = [members.refusals(), members.noticed()]
  const blocked = new Set(members.blocked().map(({ peerId }) => peerId))
  const lastSeen = new Map(members.list().map((one) => [one.peerId, one.lastSeen]))
  // A remover who says that it has left still has its right, so the founder must be able to take that back.
  const removers = circle.peerId === row.founder ? secrets.rolls.inState('remover') : []
  // A newcomer's own admission reaches it a moment after the other members' names.
  const ownJoinedAt = invites.inviterOf(circle.peerId)?.joinedAt ?? (circle.admission.held ? Infinity : 0)
  return [...new Set([...lastSeen.keys(), ...blocked, ...removers.map(({ peerId }) => peerId)])]
    .map((peerId): PeerInfo => {
      const [online, isFounder] = [circle.isOnline(peerId), peerId === row.founder]
      const { inviter, joinedAt = null } = invites.inviterOf(peerId) ?? {}
      return {
        peerId,
        name: members.nameOf(peerId),
        online,
        path: (online && circle.pathTo(peerId)) || null,
        obstacle: online ? null : punchObstacleOf(circle.dialler.obstaclesTo([peerId])),
        isBlocked: blocked.has(peerId),
        hasLeft: !lastSeen.has(peerId) && members.hasLeft(peerId),
        refusal: online ? (members.outdated.has(peerId) ? 'older' : null) : (refusals.get(peerId) ?? null),
        isFounder,
        mayRemove: secrets.mayRemove(peerId),
        lastSeen: lastSeen.get(peerId) ?? null,
        joinedAt,
        invitedBy: inviter
          ? {
              peerId: inviter,
              name: members.nameOf(inviter),
              isYou: inviter === circle.peerId,
              hasLeft: inviter !== circle.peerId && members.hasLeft(inviter),
            }
          : null,
        isNew: lastSeen.has(peerId) && !isFounder && !noticed.has(peerId) && (joinedAt ?? 0) >= ownJoinedAt,
      }
    })
    .toSorted(
      (a, b) =>
        Number(b.online) - Number(a.online) ||
        Number(a.isBlocked) - Number(b.isBlocked) ||
        a.name.localeCompare(b.name),
    )
}

function findPeers(circle: CircleNode, references: string[]): NamedMember[] {
  const all = peersOf(circle)
  return references.map((reference) => {
    const found = findMember(all, reference)
    if (!found)
      throw new UserError(`"${circle.label}" has no other member with the id or name "${reference}".`)
    return { peerId: found.peerId, name: found.name }
  })
}

/** Those whom the user could remove along with this member. The user's own guests are not among them. */
function broughtIn(circle: CircleNode, inviter: string): NamedMember[] {
  const { invites, members, secrets, peerId: self } = circle
  const all = invites.broughtInBy(inviter)
  const spared = new Set(all.includes(self) ? [self, ...invites.broughtInBy(self)] : [])
  const isFounder = self === circle.row.founder
  return all
    .filter(
      (peerId) => members.get(peerId) && !spared.has(peerId) && (isFounder || !secrets.mayRemove(peerId)),
    )
    .map((peerId) => ({ peerId, name: members.nameOf(peerId) }))
}

type Calls = Pick<Handlers<typeof circlesContract>, 'peers' | keyof typeof membersContract>

export function membersApi(circles: CircleManager): Calls {
  const about = (input: { circle?: string; peer: string }): [CircleNode, NamedMember] => {
    const circle = circles.resolve(input.circle)
    return [circle, findPeers(circle, [input.peer])[0] as NamedMember]
  }
  const onPeer =
    (act: (circle: CircleNode, peerId: string) => Promise<void> | void) =>
    async ({ input }: { input: { circle?: string; peer: string } }): Promise<NamedMember> => {
      const [circle, member] = about(input)
      await act(circle, member.peerId)
      circles.retry(circle)
      return member
    }
  const calls = procedures.circles
  return {
    peers: calls.peers.handler(({ input }) => peersOf(circles.resolve(input.circle))),
    noticeMembers: calls.noticeMembers.handler(({ input }) =>
      circles.resolve(input.circle).members.notice(input.peers),
    ),
    block: calls.block.handler(onPeer(blockMember)),
    unblock: calls.unblock.handler(onPeer(({ members }, peerId) => members.unblock(peerId))),
    broughtIn: calls.broughtIn.handler(({ input }) => {
      const [circle, { peerId }] = about(input)
      return broughtIn(circle, peerId)
    }),
    remove: calls.remove.handler(({ input }) => {
      const [circle, member] = about(input)
      const alsoRemoved = findPeers(circle, input.also ?? [])
      const peerIds = new Set([member, ...alsoRemoved].map(({ peerId }) => peerId))
      const staying = broughtIn(circle, member.peerId).filter(({ peerId }) => !peerIds.has(peerId))
      removeMembers(circle, [...peerIds])
      circles.retry(circle)
      return { ...member, alsoRemoved, staying }
    }),
    allowRemoving: calls.allowRemoving.handler(onPeer((circle, peerId) => setRemover(circle, peerId, true))),
    disallowRemoving: calls.disallowRemoving.handler(
      onPeer((circle, peerId) => setRemover(circle, peerId, false)),
    ),
  }
}
