import { Button, Code, Group, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import { openDialog } from '../components/forms/dialog.tsx'
import { Name } from '../components/text/Name.tsx'
import { copyPath, showInFolder } from './actions/locate.ts'
import { ItemSummary } from './ItemSummary.tsx'
import { diskPathOf, type RowItem } from './row-item.ts'

/** Leads to an item on this computer. The app never starts another program for one, since it may be a program. */
export function LocateButton({
  item,
  circle,
}: {
  readonly item: RowItem
  readonly circle: CircleInfo
}): ReactNode {
  const action = [showInFolder, copyPath].find(({ appliesTo }) => appliesTo(item))
  return (
    action && (
      <Button data-autofocus leftSection={<action.icon size={17} />} onClick={() => action.run(item, circle)}>
        {action.label}
      </Button>
    )
  )
}

/** For what is on this computer but cannot be shown in the app, such as an archive. */
export function openElsewhere(item: RowItem, circle: CircleInfo): void {
  openDialog(
    'Open it with another program',
    <Stack>
      <ItemSummary item={item} />
      <Text>
        Shelfmate cannot show this itself. You will find it at{' '}
        <Code>
          <Name>{diskPathOf(item) ?? ''}</Name>
        </Code>
      </Text>
      <Group justify="flex-end">
        <LocateButton item={item} circle={circle} />
      </Group>
    </Stack>,
  )
}
