import { Stack, Text } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { use, useState, type ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { FOUNDER_LEAVES } from '../../shared/wording/member-text.ts'
import { askToConfirm, CloseDialog, DialogForm, openDialog } from '../components/forms/dialog.tsx'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { AnywhereField, CircleNameField, InviteField, inviteIn } from './fields.tsx'
import { ReplyOffer } from './reply.tsx'
import { WhatTheySee } from './WhatTheySee.tsx'

export function openCreateCircle(): void {
  openDialog('Create a circle', <CreateForm />)
}

function CreateForm(): ReactNode {
  const [name, setName] = useState('')
  const [anywhere, setAnywhere] = useState<boolean>()
  return (
    <DialogForm confirm="Create" onConfirm={() => api.circles.create({ name, anywhere })}>
      <Text>It starts with an empty shelf and only you in it. Nothing carries over from other circles.</Text>
      <CircleNameField value={name} onChange={setName} />
      <AnywhereField value={anywhere} onChange={setAnywhere} />
    </DialogForm>
  )
}

export function openJoinCircle(invite = ''): void {
  openDialog('Join a circle', <JoinForm given={invite} />)
}

function JoinForm({ given }: { readonly given: string }): ReactNode {
  const close = use(CloseDialog)
  const [invite, setInvite] = useState(given)
  const { data: circles } = useQuery(queries.circles.list.queryOptions())
  const link = inviteIn(invite)
  const isReply = link?.kind === 'reply'
  const isMember = circles?.some(({ id, shutOut, waiting }) => id === link?.circleId && !shutOut && !waiting)
  return (
    <DialogForm
      confirm={isReply ? 'Call them' : 'Join'}
      onConfirm={() => api.circles.join({ invite })}
      about={invite}
      alternative={(error) => <ReplyOffer invite={invite} error={error} onJoined={close} />}
    >
      <InviteField value={invite} onChange={setInvite} />
      {isReply ? (
        <Text>Your computer calls the sender’s, and lets them in if they have a good invite.</Text>
      ) : isMember ? (
        <Text>
          You are in this circle already. The invite only helps to find its members, and is not used up.
        </Text>
      ) : (
        <>
          <Text>You start there with an empty shelf. Its members can see:</Text>
          <WhatTheySee />
        </>
      )}
    </DialogForm>
  )
}

export function confirmLeave(circle: CircleInfo): void {
  askToConfirm({
    title: 'Leave this circle?',
    body: (
      <Stack gap="xs">
        <Text>
          You stop sharing with <Name bold>{circle.name}</Name> and your download history there is withdrawn.
          Your files and finished downloads stay on your disk. To come back you need an invite.
        </Text>
        {circle.isFounder && (
          <Text>
            <b>You founded this circle.</b> {FOUNDER_LEAVES}
          </Text>
        )}
        {circle.online === 0 && !circle.shutOut && (
          <Text>
            If it has other members, Shelfmate keeps calling them, for up to 30 days, only to say that you
            have left.
          </Text>
        )}
      </Stack>
    ),
    confirm: 'Leave',
    onConfirm: () => api.circles.leave({ circle: circle.id }),
  })
}
