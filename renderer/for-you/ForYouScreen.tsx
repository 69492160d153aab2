import { ActionIcon } from '@mantine/core'
import { IconRefresh } from '@tabler/icons-react'
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react'
import { useCircle } from '../circles/current-circle.ts'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { Page } from '../components/Page.tsx'
import { Tabs, useTab } from '../components/Tabs.tsx'
import { api } from '../connection/client.ts'
import { useTask } from '../connection/use-task.ts'
import { Dismissed, History } from './History.tsx'
import { Suggestions, CARDS_IN_ROW } from './Suggestions.tsx'

const TABS = {
  suggestions: {
    label: 'Suggestions',
    subtitle: 'From what you and the other members have. Worked out on this computer.',
    View: Suggestions,
  },
  history: {
    label: 'History',
    subtitle:
      'What counts for your suggestions, besides your shelf. Removing something here deletes no file.',
    View: History,
  },
  dismissed: {
    label: 'Hidden',
    subtitle: 'What you were not interested in. Nobody else knows of this list.',
    View: Dismissed,
  },
}

export function ForYouScreen(): ReactNode {
  const circle = useCircle().id
  const refresh = useTask(() => api.recommend.refresh({ circle, limit: CARDS_IN_ROW }))
  const refreshOnOpening = useEffectEvent(refresh.run)
  useEffect(() => refreshOnOpening(), [])
  const [refreshes, setRefreshes] = useState(0)
  const { subtitle, View } = TABS[useTab(TABS)]

  return (
    <Page
      scrolls
      title="For you"
      subtitle={subtitle}
      actions={
        <>
          <Tabs tabs={TABS} />
          <ActionIcon
            variant="default"
            size="input-sm"
            aria-label="Refresh"
            title="Refresh"
            loading={refresh.busy}
            onClick={() => {
              setRefreshes(refreshes + 1)
              refresh.run()
            }}
          >
            <IconRefresh size={17} />
          </ActionIcon>
        </>
      }
    >
      <ErrorNote error={refresh.error} />
      <View key={refreshes} />
    </Page>
  )
}
