import { Button, Group, NativeSelect, Stack, Text } from '@mantine/core'
import { IconUserPlus } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { plural } from '../../shared/format.ts'
import { DEFAULT_INVITE_DAYS } from '../../shared/invite-fields.ts'
import { dayAndTime, LIMIT_CAVEAT } from '../../shared/wording/invite-text.ts'
import { Answered, Waiting } from '../components/Answered.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { openDialog } from '../components/forms/dialog.tsx'
import { Form } from '../components/forms/Form.tsx'
import { Name } from '../components/text/Name.tsx'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import { useTask } from '../connection/use-task.ts'
import { useCircle } from './current-circle.ts'
import { AnywhereField } from './fields.tsx'
import { LinkToSend } from './LinkToSend.tsx'
import { OpenInvites } from './OpenInvites.tsx'
import { ReachCheck } from './ReachCheck.tsx'
import { useInvite, type InviteTerms } from './use-invite.ts'

const DAY_CHOICES = [
  ...[1, DEFAULT_INVITE_DAYS, 30].map((days) => ({
    value: String(days),
    label: `After ${plural(days, 'day')}`,
  })),
  { value: '', label: 'Never' },
]
const USE_CHOICES = [
  { value: '', label: 'Any number' },
  ...[1, 2, 5, 10, 25].map((uses) => ({ value: String(uses), label: plural(uses, 'person', 'people') })),
]

export function openInvite(circle: CircleInfo): void {
  openDialog('Invite someone', <InviteDialog circleId={circle.id} />, { size: '760px' })
}

function InviteDialog({ circleId }: { readonly circleId: string }): ReactNode {
  const circles = useQuery(queries.circles.list.queryOptions())
  return (
    <Answered answer={circles} keepsData>
      {(all) => {
        const circle = all.find(({ id }) => id === circleId)
        if (!circle) return <Text>You have left this circle.</Text>
        return circle.anywhere === 'unasked' ? (
          <AskAnywhere circle={circle} />
        ) : (
          <Invitation circle={circle} />
        )
      }}
    </Answered>
  )
}

function AskAnywhere({ circle }: { readonly circle: CircleInfo }): ReactNode {
  const [on, setOn] = useState<boolean>()
  const task = useTask(() => api.circles.anywhere({ circle: circle.id, on: on === true }))
  return (
    <Form onSend={task.run}>
      <AnywhereField value={on} onChange={setOn} />
      <Button type="submit" ml="auto" loading={task.busy}>
        Continue
      </Button>
      <ErrorNote error={task.error} />
    </Form>
  )
}

function Invitation({ circle }: { readonly circle: CircleInfo }): ReactNode {
  const [terms, setTerms] = useState<InviteTerms>({ days: DEFAULT_INVITE_DAYS, uses: null })
  const { made, link, error, keep } = useInvite(circle, terms)
  const select = (label: string, term: keyof InviteTerms, data: typeof DAY_CHOICES): ReactNode => (
    <NativeSelect
      label={label}
      data={data}
      value={terms[term] ?? ''}
      onChange={({ currentTarget: { value } }) =>
        setTerms({ ...terms, [term]: value ? Number(value) : null })
      }
    />
  )
  const until = made?.expiresAt ? `, by ${dayAndTime(made.expiresAt)}` : ''
  return (
    <Stack>
      <Text>
        Whoever has this invite can join <Name bold>{circle.name}</Name> and invite others, so send it only to
        people you trust. Keep Shelfmate open while they join.
      </Text>
      <ErrorNote error={error} />
      {link ? (
        <LinkToSend
          label="Invite link"
          link={link}
          words={`Join me in “${circle.name}” on Shelfmate. Open Shelfmate and paste this whole message into it${until}.`}
          onCopy={keep}
        >
          <Group gap="xs" grow>
            {select('Expires', 'days', DAY_CHOICES)}
            {select('How many can join', 'uses', USE_CHOICES)}
          </Group>
          {terms.uses !== null && (
            <Text size="xs" c="dimmed">
              {LIMIT_CAVEAT}
            </Text>
          )}
        </LinkToSend>
      ) : link === null || error ? (
        <Group justify="space-between">
          <Text role="status">{!error && 'That invite has been used up or cancelled.'}</Text>
          <Button onClick={() => setTerms({ ...terms })}>Make a new invite</Button>
        </Group>
      ) : (
        <Waiting />
      )}
      {link && <ReachCheck circle={circle} />}
      <OpenInvites circle={circle} shownId={made?.id} />
    </Stack>
  )
}

export function InviteButton(): ReactNode {
  const circle = useCircle()
  return (
    <Button
      leftSection={<IconUserPlus size={17} />}
      disabled={circle.shutOut !== null || circle.waiting !== null}
      onClick={() => openInvite(circle)}
    >
      Invite someone
    </Button>
  )
}
