import { Group, Stack, Text } from '@mantine/core'
import { IconBooks, IconHistory, IconLock, IconUser } from '@tabler/icons-react'
import type { ReactNode } from 'react'

const FACTS = [
  {
    icon: IconUser,
    what: 'You.',
    more: 'Your name, your network address, when you are online, and what you ask them for.',
  },
  {
    icon: IconBooks,
    what: 'Your shelf.',
    more: 'What you share, and what you download unless you do so privately.',
  },
  {
    icon: IconHistory,
    what: 'Your download history.',
    more: 'A list of recent downloads, from which suggestions are made. You can turn it off.',
  },
  {
    icon: IconLock,
    what: 'Nothing else.',
    more: 'Your other files stay yours, as do topics until you publish them. People outside the circle see none of this.',
  },
]

/** What a circle can see, in plain words. */
export function WhatTheySee(): ReactNode {
  return (
    <Stack gap={10}>
      {FACTS.map(({ icon: Icon, what, more }) => (
        <Group key={what} gap={12} wrap="nowrap" align="flex-start">
          <Icon size={20} stroke={1.7} color="var(--accent)" style={{ flex: 'none' }} />
          <Text>
            <b>{what}</b> {more}
          </Text>
        </Group>
      ))}
    </Stack>
  )
}
