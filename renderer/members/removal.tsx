import { Checkbox, Stack, Text } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { CircleInfo, PeerInfo } from '../../shared/api/circles.ts'
import type { NamedMember } from '../../shared/api/members.ts'
import {
  REMOVAL_ENDS_INVITES,
  REMOVAL_SPREADS,
  REMOVER_RIGHTS,
  RIGHT_ENDS,
} from '../../shared/wording/member-text.ts'
import { askToConfirm, DialogForm, openDialog } from '../components/forms/dialog.tsx'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'

interface Props {
  readonly circle: CircleInfo
  readonly peer: PeerInfo
  /** As it was when the dialog opened, so that nobody is removed whom the user did not see ticked. */
  readonly broughtIn: NamedMember[]
}

function RemovalForm({ circle, peer, broughtIn }: Props): ReactNode {
  const [also, setAlso] = useState(broughtIn.map(({ peerId }) => peerId))
  return (
    <DialogForm
      confirm={also.length > 0 ? `Remove ${also.length + 1} members` : 'Remove'}
      onConfirm={() => api.circles.remove({ circle: circle.id, peer: peer.peerId, also })}
    >
      <Text>
        <Name bold>{peer.name}</Name> is put out of the circle, and keeps what they have already downloaded.{' '}
        {REMOVAL_ENDS_INVITES}
      </Text>
      {broughtIn.length > 0 && (
        <Checkbox.Group label="Also remove those whom they brought in" value={also} onChange={setAlso}>
          <Stack gap="xs" mt="xs">
            {broughtIn.map(({ peerId, name }) => (
              <Checkbox key={peerId} value={peerId} label={<Name>{name}</Name>} />
            ))}
          </Stack>
        </Checkbox.Group>
      )}
      <Text size="sm" c="dimmed">
        {REMOVAL_SPREADS}
      </Text>
    </DialogForm>
  )
}

export async function confirmRemoval(circle: CircleInfo, peer: PeerInfo): Promise<void> {
  const broughtIn = await api.circles.broughtIn({ circle: circle.id, peer: peer.peerId })
  openDialog('Remove this member?', <RemovalForm circle={circle} peer={peer} broughtIn={broughtIn} />)
}

export function confirmAllowing(circle: CircleInfo, peer: PeerInfo): void {
  askToConfirm({
    title: 'Allow this member to remove others?',
    body: (
      <Text>
        <Name bold>{peer.name}</Name> {REMOVER_RIGHTS} Everyone sees this, and you can take it back.
      </Text>
    ),
    confirm: 'Allow',
    onConfirm: () => api.circles.allowRemoving({ circle: circle.id, peer: peer.peerId }),
  })
}

export function confirmDisallowing(circle: CircleInfo, peer: PeerInfo): void {
  askToConfirm({
    title: 'Stop this member from removing others?',
    body: (
      <Text>
        <Name bold>{peer.name}</Name> can no longer remove members. {RIGHT_ENDS}
      </Text>
    ),
    confirm: 'Stop allowing',
    onConfirm: () => api.circles.disallowRemoving({ circle: circle.id, peer: peer.peerId }),
  })
}
