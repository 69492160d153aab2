import { Button, Chip, Group, Text, Title } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { useDeferredValue, useState, type ReactNode } from 'react'
import type { Recommendation } from '../../shared/api/recommend.ts'
import { itemKey } from '../../shared/items.ts'
import { useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { FindSomething } from '../circles/FindSomething.tsx'
import { Answered } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { fileTypeOf } from '../components/icons/file-types.ts'
import { useHeldOrder } from '../components/lists/hold-order.ts'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import { queries } from '../connection/queries.ts'
import classes from './ForYou.module.css'
import { DismissedCard, RecommendationCard } from './RecommendationCard.tsx'

export const SUGGESTIONS_LOADED = 96
const SHOWN_AT_FIRST = 24
const DRAWN_AT_ONCE = 9
const ALL = 'All'

export function Suggestions(): ReactNode {
  const circle = useCircle().id
  const list = (later: boolean): Promise<Recommendation[]> =>
    api.recommend.list({ circle, limit: SUGGESTIONS_LOADED, later })
  const answer = useQuery({
    queryKey: queries.recommend.list.key({ input: { circle } }),
    queryFn: async () => (await Promise.all([list(false), list(true)])).flat(),
  })
  return <Answered answer={answer}>{(listed) => <SuggestionList listed={listed} />}</Answered>
}

function SuggestionList({ listed }: { readonly listed: Recommendation[] }): ReactNode {
  const [params, setParams] = useParams()
  const { type: chosenType = ALL } = params
  // Once one is used, each keeps its place: taken, hidden or outranked. Refresh lets them go.
  const [held, hold] = useHeldOrder(listed, itemKey)
  const [hidden, setHidden] = useState<Record<string, boolean>>({})
  const offers = held.map(({ row }) => row)

  function dismiss(item: Recommendation, undo: boolean): void {
    attempt(undo ? 'It was not brought back' : 'It was not hidden', async () => {
      await api.recommend.dismiss({ link: item.link, undo })
      setHidden((others) => ({ ...others, [itemKey(item)]: !undo }))
    })
  }

  if (offers.length === 0) {
    return (
      <EmptyState title="Nothing to suggest yet" actions={<FindSomething />}>
        What members share and take will show up here. Download something that you like, and the suggestions
        become your own.
      </EmptyState>
    )
  }

  const byType = Map.groupBy(offers, (item) => fileTypeOf(item).label)
  const type = byType.has(chosenType) ? chosenType : ALL
  const shown = byType.get(type) ?? offers
  const later = shown.filter(({ available }) => !available)
  const cardOf = (item: Recommendation): ReactNode =>
    hidden[itemKey(item)] ? (
      <DismissedCard key={itemKey(item)} item={item} onUndo={() => dismiss(item, true)} />
    ) : (
      <RecommendationCard
        key={itemKey(item)}
        item={item}
        isRestored={hidden[itemKey(item)] === false}
        onDismiss={() => dismiss(item, false)}
      />
    )

  return (
    <>
      {byType.size > 1 && (
        <Chip.Group value={type} onChange={(chosen) => setParams({ type: chosen }, 'replace')}>
          <Group gap={6} role="radiogroup" aria-label="Type">
            {[ALL, ...[...byType.keys()].toSorted()].map((label) => (
              <Chip key={label} name="type" value={label} size="xs" variant="outline">
                {label}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
      <Cards
        label="Recommendations"
        countParam="shown"
        onUse={hold}
        cards={shown.filter(({ available }) => available).map(cardOf)}
      />
      {later.length > 0 && (
        <div className={classes.later}>
          <Title order={2} size="1.2rem">
            For later
          </Title>
          <Text c="dimmed">
            Nobody who is known to have these is online. A download waits until someone who has it is.
          </Text>
        </div>
      )}
      <Cards label="For later" countParam="later" onUse={hold} cards={later.map(cardOf)} />
    </>
  )
}

interface CardsProps {
  readonly label: string
  readonly countParam: string
  readonly cards: ReactNode[]
  readonly onUse: () => void
}

function Cards({ label, countParam, cards, onUse }: CardsProps): ReactNode {
  const [params, setParams] = useParams()
  const count = Number(params[countParam]) || SHOWN_AT_FIRST
  const showMore = (): void => setParams({ ...params, [countParam]: String(count + SHOWN_AT_FIRST) }, 'amend')
  // Those in view are painted before the rest are made.
  const drawn = useDeferredValue(count, DRAWN_AT_ONCE)
  if (cards.length === 0) return null
  return (
    <>
      <ul aria-label={label} className={classes.grid} onClickCapture={onUse}>
        {cards.slice(0, drawn)}
      </ul>
      {cards.length > count && (
        <Button variant="default" mx="auto" flex="none" onClick={showMore}>
          Show more
        </Button>
      )}
    </>
  )
}
