import { Code, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { DemoButton } from '../../app/demo.tsx'
import { useConnection } from '../../connection/state.ts'
import type { Section } from '../section.ts'

export const about: Section = {
  title: 'About',
  description: 'Free software under the MIT licence.',
  View: About,
}

function About(): ReactNode {
  const { host } = useConnection()
  return (
    <>
      <Text style={{ overflowWrap: 'anywhere' }}>
        Shelfmate {host?.version}. Your profile is kept in <Code>{host?.profileDir}</Code>
      </Text>
      {host?.demo === 'off' && (
        <Group>
          <DemoButton />
        </Group>
      )}
    </>
  )
}
