import { ActionIcon } from '@mantine/core'
import type { Icon } from '@tabler/icons-react'
import type { ComponentProps, ReactNode } from 'react'

interface Props extends Pick<ComponentProps<'button'>, 'onClick' | 'disabled' | 'ref' | 'aria-haspopup'> {
  readonly icon: Icon
  readonly label: string
}

export function IconButton({ icon: Icon, label, ...button }: Props): ReactNode {
  return (
    <ActionIcon variant="subtle" color="gray" size={32} aria-label={label} title={label} {...button}>
      <Icon size="1.125rem" />
    </ActionIcon>
  )
}
