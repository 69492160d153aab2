import { Menu, Stack, Text } from '@mantine/core'
import { IconBan, IconDots, IconUserCheck, IconUserMinus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { CircleInfo, PeerInfo } from '../../shared/api/circles.ts'
import { useCircle } from '../circles/current-circle.ts'
import { askToConfirm } from '../components/dialog.tsx'
import { IconButton } from '../components/IconButton.tsx'
import { Name } from '../components/Name.tsx'
import { attempt } from '../components/notify.ts'
import { memberName } from '../components/plain-text.ts'
import { api } from '../connection/client.ts'

function Who({ peer }: { readonly peer: PeerInfo }): ReactNode {
  return (
    <>
      <b>
        <Name>{memberName(peer)}</Name>
      </b>{' '}
      (id {peer.peerId.slice(-6)})
    </>
  )
}

function confirmBlock(circle: CircleInfo, peer: PeerInfo): void {
  askToConfirm({
    title: 'Block this member?',
    body: (
      <Text>
        You and <Who peer={peer} /> can no longer connect, and their shelf and card are forgotten here. Files
        that you have downloaded stay. They remain in the circle, so they can still get what other members
        hold.
      </Text>
    ),
    confirm: 'Block',
    onConfirm: () => api.circles.block({ circle: circle.id, peer: peer.peerId }),
  })
}

function confirmRemoval(circle: CircleInfo, peer: PeerInfo): void {
  askToConfirm({
    title: 'Remove this member?',
    body: (
      <Stack gap="xs">
        <Text>
          <Who peer={peer} /> is put out of the circle, and keeps what they have already downloaded.
        </Text>
        <Text>
          <b>Every invite sent so far stops working.</b> The other members in this list stay, also those who
          are offline now. Anyone who is not in it needs a new invite.
        </Text>
      </Stack>
    ),
    confirm: 'Remove',
    onConfirm: () => api.circles.remove({ circle: circle.id, peer: peer.peerId }),
  })
}

export function PeerMenu({ peer }: { readonly peer: PeerInfo }): ReactNode {
  const circle = useCircle()
  const unblock = (): void =>
    attempt('The member was not unblocked', () =>
      api.circles.unblock({ circle: circle.id, peer: peer.peerId }),
    )
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <IconButton icon={IconDots} label={`More for ${memberName(peer)}`} />
      </Menu.Target>
      <Menu.Dropdown>
        {peer.isBlocked ? (
          <Menu.Item leftSection={<IconUserCheck size={17} />} onClick={unblock}>
            Unblock
          </Menu.Item>
        ) : (
          <Menu.Item leftSection={<IconBan size={17} />} onClick={() => confirmBlock(circle, peer)}>
            Block
          </Menu.Item>
        )}
        {circle.isFounder && (
          <Menu.Item leftSection={<IconUserMinus size={17} />} onClick={() => confirmRemoval(circle, peer)}>
            Remove from circle
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  )
}
