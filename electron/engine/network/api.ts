import type { CircleInfo, circlesContract, PeerInfo } from '../../../shared/api/circles.ts'
import { parseInvite } from '../../../shared/links.ts'
import { procedures, type Handlers } from '../store/procedures.ts'
import type { Circle } from './circle.ts'
import type { Circles } from './circles.ts'

function peersOf(circle: Circle): PeerInfo[] {
  return circle.members
    .list()
    .map(({ peerId, lastSeen }) => ({
      peerId,
      name: circle.members.nameOf(peerId),
      online: circle.isOnline(peerId),
      isFounder: peerId === circle.row.founder,
      lastSeen,
    }))
    .toSorted((a, b) => Number(b.online) - Number(a.online) || a.name.localeCompare(b.name))
}

export function circlesApi(circles: Circles): Handlers<typeof circlesContract> {
  const describe = (circle: Circle): CircleInfo => ({
    id: circle.id,
    name: circle.row.label,
    current: circle === circles.current(),
    peerId: circle.peerId,
    isFounder: circle.peerId === circle.row.founder,
    online: circle.onlinePeers().length,
  })
  const { list, create, join, use, leave, invite, peers } = procedures.circles
  return {
    list: list.handler(() => circles.all().map(describe)),
    create: create.handler(async ({ input }) => describe(await circles.create(input.name))),
    join: join.handler(async ({ input }) => describe(await circles.join(parseInvite(input.invite)))),
    use: use.handler(({ input }) => describe(circles.choose(circles.resolve(input.circle)))),
    leave: leave.handler(async ({ input }) => {
      const circle = circles.resolve(input.circle)
      await circles.leave(circle)
      return { ...describe(circle), online: 0 }
    }),
    invite: invite.handler(({ input }) => ({ invite: circles.inviteTo(circles.resolve(input.circle)) })),
    peers: peers.handler(({ input }) => peersOf(circles.resolve(input.circle))),
  }
}
