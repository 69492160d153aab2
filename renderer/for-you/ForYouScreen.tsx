import { Button } from '@mantine/core'
import { IconRefresh, IconSparkles } from '@tabler/icons-react'
import { useEffect, useEffectEvent, type ReactNode } from 'react'
import { itemKey } from '../../shared/items.ts'
import type { Screen } from '../app/navigation.ts'
import { useCircle } from '../circles/current-circle.ts'
import { FindSomething } from '../circles/FindSomething.tsx'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { Page } from '../components/Page.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { useTask } from '../connection/use-task.ts'
import classes from './ForYou.module.css'
import { RecommendationCard } from './RecommendationCard.tsx'

export const forYouScreen: Screen = { id: 'for-you', label: 'For you', icon: IconSparkles, View: ForYou }

function ForYou(): ReactNode {
  const circle = useCircle().id
  const answer = useAsk(() => api.recommend.list({ circle, limit: 48 }), ['recommendations', 'peers'])
  const refresh = useTask(() => api.recommend.refresh({ circle }))
  const refreshOnOpening = useEffectEvent(refresh.run)
  useEffect(() => refreshOnOpening(), [])

  return (
    <Page
      scrolls
      title="For you"
      subtitle="Taken by members who took what you took. Worked out on this computer."
      actions={
        <Button
          variant="default"
          leftSection={<IconRefresh size={17} />}
          loading={refresh.busy}
          onClick={refresh.run}
        >
          Refresh
        </Button>
      }
    >
      <ErrorNote error={refresh.error} />
      <Answered answer={answer}>
        {(recommendations) =>
          recommendations.length === 0 ? (
            <EmptyState title="Nothing to suggest yet" actions={<FindSomething />}>
              Download something that you like from your circle. What others took along with it will show up
              here.
            </EmptyState>
          ) : (
            <ul aria-label="Recommendations" className={classes.grid}>
              {recommendations.map((item) => (
                <RecommendationCard key={itemKey(item)} item={item} />
              ))}
            </ul>
          )
        }
      </Answered>
    </Page>
  )
}
