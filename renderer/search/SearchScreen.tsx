import { Button, Group, Text, TextInput } from '@mantine/core'
import { IconSearch } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import { MAX_QUERY_LENGTH } from '../../shared/search-results.ts'
import { plural } from '../../shared/format.ts'
import { itemKey } from '../../shared/items.ts'
import { looksLikeLink } from '../../shared/links.ts'
import type { Screen } from '../app/navigation.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Waiting } from '../components/Answered.tsx'
import { EmptyState } from '../components/EmptyState.tsx'
import { ErrorNote } from '../components/ErrorNote.tsx'
import { Page, Panel } from '../components/Page.tsx'
import { VirtualList } from '../components/VirtualList.tsx'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { confirmLink } from '../links/confirm-link.ts'
import { HitRow } from './HitRow.tsx'
import { useCircleSearch, type CircleSearch, type Question } from './use-circle-search.ts'

export const searchScreen: Screen = { id: 'search', label: 'Search', icon: IconSearch, View: Search }

function Search(): ReactNode {
  const circle = useCircle().id
  const [text, setText] = useState('')
  const [question, setQuestion] = useState<Question>()
  const query = text.trim()
  const local = useAsk(
    async () => (query ? api.search.local({ circle, query }) : undefined),
    ['shelf'],
    query,
  )
  const remote = useCircleSearch(question)
  const hits = (remote?.results ?? local.data)?.hits

  function askCircle(): void {
    // An invite holds a secret, so a link is never sent out as a query.
    if (looksLikeLink(query)) confirmLink(query)
    else if (query) setQuestion({ circle, query })
  }

  return (
    <Page
      title="Search"
      subtitle="Typing searches your shelf and those you have browsed. Press Enter to ask the circle."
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
          placeholder="Names of files and folders"
          size="md"
          flex={1}
          autoFocus
          maxLength={MAX_QUERY_LENGTH}
          leftSection={<IconSearch size={19} />}
          value={text}
          onChange={(event) => {
            setText(event.currentTarget.value)
            setQuestion(undefined)
          }}
        />
        <Button type="submit" size="md">
          Ask the circle
        </Button>
      </Group>
      <ErrorNote error={remote?.error ?? local.error} />
      <Panel>
        {query && hits?.length ? (
          <VirtualList key={query} label="Results" rows={hits} keyOf={itemKey}>
            {(hit) => <HitRow hit={hit} />}
          </VirtualList>
        ) : (
          <NoHits typed={query !== ''} searched={hits !== undefined} remote={remote} />
        )}
      </Panel>
      <Text role="status" size="xs" c="dimmed" mih="1lh" my={-6}>
        {query && hits && `${plural(hits.length, 'result')} · ${describeReach(remote)}`}
      </Text>
    </Page>
  )
}

function describeReach(remote: CircleSearch | undefined): string {
  if (remote === undefined) return 'Only shelves known here so far. Nothing has left this computer.'
  if (remote.results === undefined)
    return remote.finished ? 'The circle could not be asked.' : 'Asking the circle…'
  const { asked, answered } = remote.results
  if (asked === 0) return 'Nobody else is online to ask.'
  return `${answered} of ${plural(asked, 'member')} answered${remote.finished ? '.' : ' so far…'}`
}

interface NoHitsProps {
  readonly typed: boolean
  readonly searched: boolean
  readonly remote?: CircleSearch
}

function NoHits({ typed, searched, remote }: NoHitsProps): ReactNode {
  if (!typed) {
    return (
      <EmptyState title="What are you looking for?">
        The start of a word is enough, and capitals and accents do not matter. Got a link? Paste it anywhere.
      </EmptyState>
    )
  }
  if (remote?.finished) {
    return (
      <EmptyState title="Nothing found">
        Try fewer or shorter words, or ask again when more members are online.
      </EmptyState>
    )
  }
  if (remote || !searched) return <Waiting />
  return <EmptyState title="Not on your shelf">Press Enter to ask the members who are online.</EmptyState>
}
