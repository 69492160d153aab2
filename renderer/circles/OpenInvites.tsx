import { Button, Group, Stack, Text, Title } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { OpenInvite } from '../../shared/api/invites.ts'
import { listSome } from '../../shared/format.ts'
import { EARLIER_INVITES_TEXT, termsText } from '../../shared/wording/invite-text.ts'
import { LEFT, useHeldOrder } from '../components/lists/hold-order.ts'
import { notifyFailure } from '../components/notify.ts'
import { Name } from '../components/text/Name.tsx'
import { timeAgo } from '../components/text/time.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { useTask } from '../connection/use-task.ts'

const MAX_NAMES = 5

interface RowProps {
  readonly circle: CircleInfo
  readonly invite: OpenInvite
  readonly isShown: boolean
  readonly hasLeft: boolean
}

function InviteRow({ circle, invite, isShown, hasLeft }: RowProps): ReactNode {
  const { id, author, madeAt, usedBy } = invite
  const cancel = useTask(() =>
    api.circles
      .cancelInvite({ circle: circle.id, id })
      .catch((error: unknown) => notifyFailure('The invite was not cancelled', error)),
  )
  const names = usedBy.map(({ name }) => name)
  return (
    <Group
      component="li"
      wrap="nowrap"
      justify="space-between"
      aria-labelledby={`invite-${id}`}
      {...(hasLeft && LEFT)}
    >
      <div style={{ minWidth: 0, overflowWrap: 'anywhere' }}>
        <Text id={`invite-${id}`} fw={600}>
          {madeAt === null ? (
            'Invites from an earlier version'
          ) : isShown ? (
            'The invite above'
          ) : (
            <>
              Made by {author === null ? 'you' : <Name>{author}</Name>} {timeAgo(madeAt)}
            </>
          )}
        </Text>
        <Text size="xs" c="dimmed">
          {madeAt === null ? (
            EARLIER_INVITES_TEXT
          ) : (
            <>
              {termsText(invite)}.{' '}
              {names.length > 0 ? (
                <>
                  Used by <Name>{listSome(names.slice(0, MAX_NAMES), names.length)}</Name>.
                </>
              ) : (
                'Not used yet.'
              )}
            </>
          )}
        </Text>
      </div>
      <Button
        size="xs"
        variant="default"
        flex="none"
        aria-describedby={`invite-${id}`}
        loading={cancel.busy}
        onClick={cancel.run}
      >
        Cancel invite
      </Button>
    </Group>
  )
}

export function OpenInvites({
  circle,
  shownId,
}: {
  readonly circle: CircleInfo
  readonly shownId: string | undefined
}): ReactNode {
  const { data: invites = [] } = useQuery(
    queries.circles.invites.queryOptions({ input: { circle: circle.id } }),
  )
  const [rows, hold] = useHeldOrder(invites, ({ id }) => id)
  if (rows.length === 0) return null
  return (
    <Stack gap="xs">
      <Title order={3} size="1rem">
        Open invites
      </Title>
      <Stack component="ul" gap="xs" m={0} p={0} onClickCapture={hold}>
        {rows.map(({ row: invite, index }) => (
          <InviteRow
            key={invite.id}
            circle={circle}
            invite={invite}
            isShown={invite.id === shownId}
            hasLeft={index === undefined}
          />
        ))}
      </Stack>
    </Stack>
  )
}
