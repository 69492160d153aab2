import { Group } from '@mantine/core'
import { IconCheck } from '@tabler/icons-react'
import type { ReactNode } from 'react'

/** Replaces a download's button or progress once it is whole. */
export function HaveMark({ children = 'You have it' }: { readonly children?: string }): ReactNode {
  return (
    <Group gap={4} px={6} c="var(--good)" fz="xs" fw={600} wrap="nowrap">
      <IconCheck size={16} />
      <span className="if-room">{children}</span>
    </Group>
  )
}
