import { Anchor, Switch, Text } from '@mantine/core'
import { skipToken, useQuery } from '@tanstack/react-query'
import { use, type ReactNode } from 'react'
import type { OwnCard, Preferences } from '../../../shared/api/recommend.ts'
import { plural } from '../../../shared/format.ts'
import { itemKey } from '../../../shared/items.ts'
import { hrefWith } from '../../app/address.ts'
import { CurrentCircle, useCircle } from '../../circles/current-circle.ts'
import { Answered } from '../../components/Answered.tsx'
import { heightOfRows } from '../../components/lists/Row.tsx'
import { VirtualList } from '../../components/lists/VirtualList.tsx'
import { attempt } from '../../components/notify.ts'
import { Panel } from '../../components/Page.tsx'
import { Name } from '../../components/text/Name.tsx'
import { api } from '../../connection/client.ts'
import { queries } from '../../connection/queries.ts'
import { ItemRow } from '../../items/ItemRow.tsx'
import { PresetSelect } from '../PresetSelect.tsx'
import { saveSettings, type SectionProps } from '../section.ts'

const MAX_ROWS_IN_VIEW = 4.5

const WINDOWS = new Map([
  [30, 'The last month'],
  [90, 'The last three months'],
  [365, 'The last year'],
  [0, 'Any time'],
])

export function DownloadHistory({ settings }: SectionProps): ReactNode {
  const circle = use(CurrentCircle)?.id
  const own = useQuery(queries.recommend.card.queryOptions({ input: circle ? { circle } : skipToken }))
  const answer = useQuery(queries.recommend.preferences.queryOptions())
  return (
    <>
      <Switch
        label="Share my download history"
        description="This holds for all your circles. Private downloads are never listed, nor is what you download while this is off."
        checked={settings.shareHistory}
        onChange={(event) => saveSettings({ shareHistory: event.currentTarget.checked })}
      />
      <Answered answer={answer}>{(preferences) => <Period {...preferences} />}</Answered>
      {circle && <Answered answer={own}>{(listed) => <Contents {...listed} />}</Answered>}
    </>
  )
}

function Contents({ items, expiresAt }: OwnCard): ReactNode {
  return (
    <>
      <Text>
        Right now your history in <Name bold>{useCircle().name}</Name> lists{' '}
        {items.length === 0 ? 'nothing.' : `${plural(items.length, 'item')}:`}
      </Text>
      {items.length > 0 && (
        <Panel height={heightOfRows(Math.min(items.length, MAX_ROWS_IN_VIEW))}>
          <VirtualList label="What members can see" rows={items} keyOf={itemKey}>
            {(item) => <ItemRow item={item} />}
          </VirtualList>
        </Panel>
      )}
      {expiresAt !== null && (
        <Text size="xs" c="dimmed">
          It does not say when, or in what order, you took them. If you stop using Shelfmate, members drop it
          on {new Date(expiresAt).toLocaleDateString('en', { dateStyle: 'long' })}.{' '}
          <Anchor href={hrefWith({ tab: 'history' }, 'for-you')} inherit underline="always">
            Remove something from it
          </Anchor>
        </Text>
      )}
    </>
  )
}

function Period({ windowDays }: Preferences): ReactNode {
  return (
    <PresetSelect
      label="Count downloads from"
      description="Older ones leave the list and no longer shape For you."
      value={windowDays}
      onChange={(days) =>
        attempt('The setting was not saved', () => api.recommend.setPreferences({ windowDays: days }))
      }
      presets={[...WINDOWS.keys()]}
      labelOf={(days) => WINDOWS.get(days) ?? `The last ${plural(days, 'day')}`}
    />
  )
}
