import { Button, Group, Text } from '@mantine/core'
import { IconPlugConnectedX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Trouble } from '../../shared/api/circles.ts'
import { TROUBLE_TEXT } from '../../shared/wording/network-text.ts'
import { goTo } from '../app/address.ts'
import { confirmAnywhere } from '../circles/anywhere.tsx'
import { useCircle } from '../circles/current-circle.ts'
import { openReply } from '../circles/reply.tsx'
import { Notice } from '../components/Notice.tsx'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'

/** Why nobody is connected, and what to try. */
export function TroubleNote({ trouble }: { readonly trouble: Trouble }): ReactNode {
  const circle = useCircle()
  const retry = (): void => attempt('Nobody could be called', () => api.circles.retry({ circle: circle.id }))
  return (
    <Notice icon={IconPlugConnectedX}>
      <Text fw={600}>Nobody can be reached</Text>
      {TROUBLE_TEXT[trouble]}
      <Group gap="xs" mt="xs">
        {(trouble === 'away' || trouble === 'routers') && (
          <Button size="xs" onClick={() => confirmAnywhere(circle)}>
            Reach other homes…
          </Button>
        )}
        <Button size="xs" variant="default" onClick={retry}>
          Try again now
        </Button>
        {(trouble === 'away' || trouble === 'routers') && (
          <Button size="xs" variant="default" onClick={() => openReply(circle)}>
            Send a reply link
          </Button>
        )}
        <Button size="xs" variant="default" onClick={() => goTo('settings', 'network')}>
          Open Settings
        </Button>
      </Group>
    </Notice>
  )
}
