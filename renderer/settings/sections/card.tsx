import { Switch, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { plural } from '../../../shared/format.ts'
import { itemKey } from '../../../shared/items.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { Answered } from '../../components/Answered.tsx'
import { Name } from '../../components/Name.tsx'
import { Panel } from '../../components/Page.tsx'
import { ROW_HEIGHT } from '../../components/Row.tsx'
import { VirtualList } from '../../components/VirtualList.tsx'
import { api } from '../../connection/client.ts'
import { useAsk } from '../../connection/use-ask.ts'
import { ItemRow } from '../../items/ItemRow.tsx'
import { saveSettings, type Section, type SectionProps } from '../section.ts'

const MAX_ROWS_IN_VIEW = 4.5

export const card: Section = {
  title: 'Your card',
  description: 'Members pass cards around to work out what is often taken together.',
  View: Card,
}

function Card({ settings }: SectionProps): ReactNode {
  const circle = useCircle()
  const answer = useAsk(
    () => api.recommend.card({ circle: circle.id }),
    ['recommendations', 'settings', 'shelf'],
  )
  return (
    <>
      <Switch
        label="List my downloads on my card"
        description="This holds for all your circles. Private downloads are never listed."
        checked={settings.shareHistory}
        onChange={(event) => saveSettings({ shareHistory: event.currentTarget.checked })}
      />
      <Answered answer={answer}>
        {({ items }) => (
          <>
            <Text>
              Right now your card in{' '}
              <b>
                <Name>{circle.name}</Name>
              </b>{' '}
              lists {items.length === 0 ? 'nothing.' : `${plural(items.length, 'item')}:`}
            </Text>
            {items.length > 0 && (
              <Panel height={Math.min(items.length, MAX_ROWS_IN_VIEW) * ROW_HEIGHT + 2}>
                <VirtualList label="On your card" rows={items} keyOf={itemKey}>
                  {(item) => <ItemRow item={{ ...item, have: true }} />}
                </VirtualList>
              </Panel>
            )}
          </>
        )}
      </Answered>
    </>
  )
}
