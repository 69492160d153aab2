import { Button, Group, Text, TextInput } from '@mantine/core'
import { useCallbackRef } from '@mantine/hooks'
import { IconSearch } from '@tabler/icons-react'
import { useRef, type ReactNode } from 'react'
import type { SearchResults } from '../../shared/api/search.ts'
import { plural } from '../../shared/format.ts'
import { looksLikeLink } from '../../shared/link-text.ts'
import { MAX_FURTHER } from '../../shared/options/search.ts'
import { awayNote, correctionNote, CUT_NOTE } from '../../shared/search-results.ts'
import { useParams } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Waiting } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { memberName } from '../components/text/plain-text.ts'
import { confirmLink } from '../links/confirm-link.ts'
import { Results } from './Results.tsx'
import classes from './Search.module.css'
import { Tips } from './Tips.tsx'
import { TopicChoice, type Ranking } from './TopicChoice.tsx'
import { useResults, type CircleSearch } from './use-results.ts'
import { WatchButton } from '../for-you/news/StandingSearches.tsx'

export function SearchScreen(): ReactNode {
  const circle = useCircle().id
  const [params, setParams] = useParams()
  const { q: text = '', topic, hide, further, unfolded } = params
  const query = text.trim()
  const ranking: Ranking = { topic: Number(topic) || undefined, hideIrrelevant: hide === 'yes' }
  const list = useRef<HTMLDivElement>(null)
  // `further` is in the address only once Enter was pressed on this query.
  const steps = further && query ? Number(further) : undefined
  const { results, query: shownQuery, remote, error, askAgain } = useResults(circle, query, ranking, steps)
  const canGoFurther = remote?.finished && results?.canGoFurther && steps !== undefined && steps < MAX_FURTHER

  const unfold = useCallbackRef((folders: string) => setParams({ ...params, unfolded: folders }, 'amend'))
  const ask = (to: number): void => setParams({ ...params, further: String(to) }, 'amend')

  function askCircle(): void {
    if (looksLikeLink(query)) confirmLink(query)
    else if (steps === 0) askAgain()
    else if (query) ask(0)
  }

  return (
    <Page
      title="Search"
      subtitle="Typing finds names and titles on every shelf. Press Enter to search inside documents too."
      actions={
        <>
          <WatchButton query={query} />
          <Tips />
        </>
      }
    >
      <Group
        component="form"
        role="search"
        gap="xs"
        onSubmit={(event) => {
          event.preventDefault()
          askCircle()
        }}
      >
        <TextInput
          type="search"
          aria-label="Search"
          placeholder="Music, films, documents and pages"
          size="md"
          flex={1}
          autoFocus
          leftSection={<IconSearch size={19} />}
          value={text}
          onKeyDown={(event) => {
            if (event.key !== 'ArrowDown') return
            event.preventDefault()
            list.current?.querySelector<HTMLElement>('li button')?.focus()
          }}
          // Back then returns to the query that was sent to the circle.
          onChange={({ target }) => setParams({ q: target.value, topic, hide }, remote ? 'push' : 'replace')}
        />
        <Button type="submit" size="md">
          Ask the circle
        </Button>
      </Group>
      <TopicChoice
        ranking={ranking}
        onChange={(chosen) =>
          setParams(
            { ...params, topic: chosen.topic?.toString(), hide: chosen.hideIrrelevant ? 'yes' : '' },
            'amend',
          )
        }
      />
      <ErrorNote error={error} />
      <Panel>
        {results && results.hits.length + results.pages.length > 0 ? (
          <div ref={list} style={{ display: 'contents' }}>
            {results.correction && <p className={classes.correction}>{correctionNote(results.correction)}</p>}
            {/* The list starts again from its top when new results come, and not at each key before them. */}
            <Results
              key={shownQuery}
              request={[further, topic, hide, results.asked > 0].join()}
              results={results}
              unfolded={unfolded}
              onUnfold={unfold}
            />
          </div>
        ) : (
          error === undefined && (
            <NoHits typed={query !== '' && !looksLikeLink(query)} results={results} remote={remote} />
          )
        )}
      </Panel>
      <Group justify="space-between" wrap="nowrap" my={-6}>
        <Text role="status" size="xs" c="dimmed" mih="1lh">
          {results?.problem === null && `${describeCount(results)} · ${describeReach(remote)}`}
          {results && results.away.length > 0 && ` ${awayNote(results.away.map(memberName))}`}
          {results?.isCut && <b> {CUT_NOTE}</b>}
        </Text>
        {canGoFurther && (
          <Button variant="light" size="compact-sm" flex="none" onClick={() => ask(steps + 1)}>
            Search further
          </Button>
        )}
      </Group>
    </Page>
  )
}

function describeCount({ hits, pages, hidden }: SearchResults): string {
  const count = plural(hits.length + pages.length, 'result')
  return hidden > 0 ? `${count}, and ${plural(hidden, 'page')} hidden as off topic` : count
}

function describeReach(remote: CircleSearch | undefined): string {
  if (remote === undefined)
    return 'Nothing has left this computer. Press Enter to search members’ documents and pages too.'
  if (remote.results === undefined)
    return remote.finished ? 'The circle could not be asked.' : 'Asking the circle…'
  const { asked, answered } = remote.results
  if (asked === 0) return remote.finished ? 'Nobody else is online to ask.' : 'Asking the circle…'
  return `${answered} of ${plural(asked, 'member')} answered${remote.finished ? '.' : ' so far…'}`
}

interface NoHitsProps {
  readonly typed: boolean
  readonly results?: SearchResults
  readonly remote?: CircleSearch
}

function NoHits({ typed, results, remote }: NoHitsProps): ReactNode {
  if (!typed) {
    return (
      <EmptyState title="What are you looking for?">
        The start of a word is enough, and capitals, accents and a typo do not matter. Got a link? Paste it
        anywhere.
      </EmptyState>
    )
  }
  if (results?.problem) return <EmptyState title="Nothing to look for">{results.problem}</EmptyState>
  if (results?.hidden)
    return (
      <EmptyState title="Only pages that are off topic">
        Your topic has hidden every page that matches.
      </EmptyState>
    )
  if (remote?.finished) {
    return (
      <EmptyState title="Nothing found">
        {remote.results?.canGoFurther
          ? 'Only the likeliest members were asked. Search further, or try fewer words.'
          : 'Try fewer or shorter words, or ask again when more members are online.'}
      </EmptyState>
    )
  }
  if (remote || !results) return <Waiting />
  return (
    <EmptyState title="Nothing found here">
      Press Enter to search inside the documents and pages of members who are online.
    </EmptyState>
  )
}
