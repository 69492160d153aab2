import { Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Recommendation } from '../../shared/api/recommend.ts'
import { plural } from '../../shared/format.ts'
import { fileTypeOf } from '../components/file-types.ts'
import { FileName, Name } from '../components/Name.tsx'
import { plainText } from '../components/plain-text.ts'
import { Spines } from '../components/Spines.tsx'
import { DownloadButton } from '../items/DownloadButton.tsx'
import { ItemMenu } from '../items/ItemMenu.tsx'
import { describeItem } from '../items/row-item.ts'
import { withHue } from '../look/hue.ts'
import classes from './ForYou.module.css'

export function RecommendationCard({ item }: { readonly item: Recommendation }): ReactNode {
  const { icon: Icon, hue } = fileTypeOf(item)
  return (
    <li className={classes.card} style={withHue(hue)}>
      <div className={classes.cover}>
        <Spines seed={item.id} hue={hue} books={7} height={68} />
        <Icon size={30} stroke={1.5} aria-hidden />
      </div>
      <div className={classes.body}>
        <h2 className={classes.name}>
          <FileName>{item.name}</FileName>
        </h2>
        <Text size="xs" c="dimmed">
          {describeItem(item)} · taken by {plural(item.takenBy, 'member')}
        </Text>
        <Because names={item.because} />
        {!item.available && (
          <Text size="xs" c="dimmed" fs="italic">
            Nobody who holds it is online. A download will wait for them.
          </Text>
        )}
        <Group justify="space-between" mt="auto" pt={10}>
          <DownloadButton item={item} prominent />
          <ItemMenu item={item} />
        </Group>
      </div>
    </li>
  )
}

function Because({ names }: { readonly names: string[] }): ReactNode {
  const [first, ...others] = names
  return (
    <Text size="xs" mt={6} lineClamp={2} title={names.map(plainText).join('\n')}>
      {first === undefined ? (
        'Popular in your circle'
      ) : (
        <>
          Because you have{' '}
          <b>
            <Name>{first}</Name>
          </b>
          {others.length > 0 && ` and ${others.length} more`}
        </>
      )}
    </Text>
  )
}
