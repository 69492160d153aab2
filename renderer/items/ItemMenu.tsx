import { Menu } from '@mantine/core'
import { IconDots } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useCircle } from '../circles/current-circle.ts'
import { IconButton } from '../components/IconButton.tsx'
import { plainText } from '../components/plain-text.ts'
import { itemActions } from './actions/index.ts'
import type { RowItem } from './row-item.ts'

export function ItemMenu({ item }: { readonly item: RowItem }): ReactNode {
  const circle = useCircle()
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <IconButton icon={IconDots} label={`More for ${plainText(item.name)}`} />
      </Menu.Target>
      <Menu.Dropdown>
        {itemActions
          .filter(({ appliesTo }) => appliesTo(item))
          .map(({ label, icon: Icon, run }) => (
            <Menu.Item key={label} leftSection={<Icon size={17} />} onClick={() => run(item, circle)}>
              {label}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  )
}
