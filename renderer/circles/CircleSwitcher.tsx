import { Menu, Text, UnstyledButton } from '@mantine/core'
import {
  IconCheck,
  IconCircle,
  IconDoorEnter,
  IconDoorExit,
  IconPlus,
  IconSelector,
  IconUserPlus,
} from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { plural } from '../../shared/format.ts'
import { Name } from '../components/text/Name.tsx'
import { attempt } from '../components/notify.ts'
import { Initial } from '../components/icons/Tile.tsx'
import { api } from '../connection/client.ts'
import classes from './CircleSwitcher.module.css'
import { useCircle } from './current-circle.ts'
import { confirmLeave, openCreateCircle, openJoinCircle } from './dialogs.tsx'
import { openInvite } from './invite.tsx'

function presenceIn({ shutOut, online }: CircleInfo): string {
  if (shutOut) return shutOut === 'removed' ? 'You were removed' : 'Needs a new invite'
  return online === 0 ? 'Nobody connected' : `${plural(online, 'other')} online`
}

export function CircleSwitcher({ circles }: { readonly circles: readonly CircleInfo[] }): ReactNode {
  const circle = useCircle()
  return (
    <Menu position="bottom-start" width="min(16.25rem, 94vw)">
      <Menu.Target>
        <UnstyledButton className={classes.switcher} title="Switch or manage circles">
          <Initial id={circle.id} name={circle.name} />
          <span className={classes.text}>
            <Text component="span" fw={600} truncate>
              <Name>{circle.name}</Name>
            </Text>
            <Text component="span" size="xs" c="dimmed" truncate>
              {presenceIn(circle)}
            </Text>
          </span>
          <IconSelector size={17} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown mah="70vh" style={{ overflowY: 'auto' }}>
        <Menu.Label>Your circles</Menu.Label>
        {circles.map(({ id, name, current }) => (
          <Menu.Item
            key={id}
            aria-current={current}
            leftSection={current ? <IconCheck size={17} /> : <IconCircle size={17} opacity={0.3} />}
            onClick={() => attempt('The circle did not open', () => api.circles.use({ circle: id }))}
          >
            <Text truncate maw="min(11.75rem, 60vw)">
              <Name>{name}</Name>
            </Text>
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<IconPlus size={17} />} onClick={openCreateCircle}>
          Create a circle…
        </Menu.Item>
        <Menu.Item leftSection={<IconDoorEnter size={17} />} onClick={() => openJoinCircle()}>
          Join a circle…
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item
          leftSection={<IconUserPlus size={17} />}
          disabled={circle.shutOut !== null || circle.waiting !== null}
          onClick={() => openInvite(circle)}
        >
          Invite someone…
        </Menu.Item>
        <Menu.Item
          leftSection={<IconDoorExit size={17} />}
          c="var(--bad)"
          onClick={() => confirmLeave(circle)}
        >
          Leave this circle…
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}
