import { Button, Group, Text } from '@mantine/core'
import { IconArrowBackUp, IconEyeOff } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Recommendation } from '../../shared/api/recommend.ts'
import { plural } from '../../shared/format.ts'
import { useCircle } from '../circles/current-circle.ts'
import { focusIfLost } from '../components/focus.ts'
import { IconButton } from '../components/IconButton.tsx'
import { fileTypeOf } from '../components/icons/file-types.ts'
import { BookSpines } from '../components/icons/BookSpines.tsx'
import { RowButton } from '../components/lists/Row.tsx'
import { FileName, Name } from '../components/text/Name.tsx'
import { plainText } from '../components/text/plain-text.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { ItemMenu } from '../items/ItemMenu.tsx'
import { lookInside } from '../items/look-inside.tsx'
import { describeItem } from '../items/row-item.ts'
import { withHue } from '../look/hue.ts'
import classes from './ForYou.module.css'

interface Props {
  readonly item: Recommendation
}

interface CardProps extends Props {
  /** It takes the place of its Undo button, and so the keyboard's focus. */
  readonly isRestored: boolean
  readonly onDismiss: () => void
}

export function RecommendationCard({ item, isRestored, onDismiss }: CardProps): ReactNode {
  const circle = useCircle()
  const { icon: Icon, hue } = fileTypeOf(item)
  return (
    <li className={classes.card} style={withHue(hue)}>
      <div className={classes.cover}>
        <BookSpines seed={item.id} hue={hue} books={7} height={68} />
        <Icon size={30} stroke={1.5} aria-hidden />
      </div>
      <div className={classes.body}>
        <h2 className={classes.name} aria-label={plainText(item.name)}>
          <FileName>{item.name}</FileName>
        </h2>
        <Text size="xs" c="dimmed">
          {describeItem(item)}
          {item.takenBy > 0 && ` · taken by ${plural(item.takenBy, 'member')}`}
        </Text>
        <Text size="xs" mt={6} lineClamp={2} title={item.because.map(plainText).join('\n')}>
          <Why item={item} />
        </Text>
        <Group gap={2} mt="auto" pt={10}>
          <div className={classes.download}>
            <DownloadButton item={item} prominent />
          </div>
          {item.kind === 'folder' && (
            <RowButton
              ml={4}
              px={10}
              label={`Look inside ${plainText(item.name)}`}
              onClick={() => lookInside(item, circle)}
            >
              Look inside
            </RowButton>
          )}
          <Group gap={0} ml="auto" wrap="nowrap">
            <IconButton
              ref={isRestored ? focusIfLost : undefined}
              icon={IconEyeOff}
              label={`Not interested in ${plainText(item.name)}`}
              onClick={onDismiss}
            />
            <ItemMenu item={item} />
          </Group>
        </Group>
      </div>
    </li>
  )
}

export function DismissedCard({ item, onUndo }: Props & { readonly onUndo: () => void }): ReactNode {
  return (
    <li className={classes.dismissed}>
      <Text role="status" lineClamp={4}>
        <Name bold>{item.name}</Name> will not be suggested again.
      </Text>
      <Button
        autoFocus
        size="xs"
        variant="default"
        leftSection={<IconArrowBackUp size={15} />}
        onClick={onUndo}
      >
        Undo
      </Button>
    </li>
  )
}

function Why({ item: { reason, because, seenAt, takenBy } }: Props): ReactNode {
  const member = <Name>{seenAt ?? ''}</Name>
  const own = (
    <>
      <Name bold>{because[0] ?? ''}</Name>
      {because.length > 1 && ' and others'}
    </>
  )
  switch (reason) {
    case 'downloaded':
      return <>Because you downloaded {own}</>
    case 'shelf':
      return <>Because you share {own}</>
    case 'folder':
      return (
        <>
          {member} keeps it in one folder with {own}
        </>
      )
    case 'popular':
      return takenBy > 1 ? 'Popular in your circle' : 'Picked up in your circle'
    case 'new':
      return <>Among the latest that {member} shared</>
  }
}
