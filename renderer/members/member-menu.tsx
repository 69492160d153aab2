import { Text } from '@mantine/core'
import { IconBan, IconKey, IconKeyOff, IconRefresh, IconUserCheck, IconUserMinus } from '@tabler/icons-react'
import type { CircleInfo, PeerInfo } from '../../shared/api/circles.ts'
import { askToConfirm } from '../components/forms/dialog.tsx'
import { attempt } from '../components/notify.ts'
import type { MenuEntry } from '../components/popup-menu.tsx'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { confirmAllowing, confirmDisallowing, confirmRemoval } from './removal.tsx'
import { followName } from '../../shared/wording/follow-text.ts'
import { confirmFollow } from '../following/start-following.tsx'

function confirmBlock(circle: CircleInfo, peer: PeerInfo): void {
  askToConfirm({
    title: 'Block this member?',
    body: (
      <Text>
        You and <Name bold>{peer.name}</Name> can no longer connect. They will see that you blocked them, and
        their shelf and download history are forgotten here. Files that you have downloaded stay. They remain
        in the circle, so they can still get what other members hold.
      </Text>
    ),
    confirm: 'Block',
    onConfirm: () => api.circles.block({ circle: circle.id, peer: peer.peerId }),
  })
}

export function memberMenu(circle: CircleInfo, peer: PeerInfo): MenuEntry[] {
  const unblock = (): void =>
    attempt('The member was not unblocked', () =>
      api.circles.unblock({ circle: circle.id, peer: peer.peerId }),
    )
  const remove = (): void => attempt('The member was not removed', () => confirmRemoval(circle, peer))
  const blocking = peer.isBlocked
    ? { label: 'Unblock', icon: IconUserCheck, run: unblock }
    : { label: 'Block…', icon: IconBan, run: () => confirmBlock(circle, peer) }
  const allowing = peer.mayRemove
    ? { label: 'Stop allowing to remove…', icon: IconKeyOff, run: () => confirmDisallowing(circle, peer) }
    : { label: 'Allow to remove members…', icon: IconKey, run: () => confirmAllowing(circle, peer) }
  const canRemove = circle.mayRemove && !peer.hasLeft && (circle.isFounder || !peer.mayRemove)
  const follow = (): void =>
    confirmFollow({
      source: { circle: circle.id, member: peer.peerId },
      name: followName({ scope: 'member', name: peer.name }),
    })
  return [
    ...(peer.isBlocked || peer.hasLeft
      ? []
      : [{ label: 'Keep their shelf up to date…', icon: IconRefresh, run: follow }]),
    blocking,
    ...(circle.isFounder && (peer.mayRemove || !peer.hasLeft) ? [allowing] : []),
    ...(canRemove ? [{ label: 'Remove from circle…', icon: IconUserMinus, run: remove }] : []),
  ]
}
