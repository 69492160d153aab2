import { Button, CopyButton, Stack, Text, Textarea } from '@mantine/core'
import { IconCheck, IconCopy, IconUserPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { openDialog } from '../components/dialog.tsx'
import { Name } from '../components/Name.tsx'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import { useCircle } from './current-circle.ts'

export function openInvite(circle: CircleInfo): void {
  attempt('No invite could be made', async () => {
    const { invite } = await api.circles.invite({ circle: circle.id })
    openDialog('Invite someone', () => (
      <Stack>
        <Text>
          Anyone who has this link can join{' '}
          <b>
            <Name>{circle.name}</Name>
          </b>{' '}
          and invite others, so send it only to people you trust. Keep Shelfmate open while they join.
        </Text>
        <Textarea
          aria-label="Invite link"
          readOnly
          rows={4}
          size="xs"
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', wordBreak: 'break-all' } }}
          value={invite}
          onFocus={(event) => event.currentTarget.select()}
        />
        <CopyButton value={invite} timeout={2500}>
          {({ copied, copy }) => (
            <Button
              data-autofocus
              leftSection={copied ? <IconCheck size={17} /> : <IconCopy size={17} />}
              onClick={copy}
            >
              {copied ? 'Copied' : 'Copy invite'}
            </Button>
          )}
        </CopyButton>
      </Stack>
    ))
  })
}

export function InviteButton(): ReactNode {
  const circle = useCircle()
  return (
    <Button leftSection={<IconUserPlus size={17} />} onClick={() => openInvite(circle)}>
      Invite someone
    </Button>
  )
}
