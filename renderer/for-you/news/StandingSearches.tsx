import { Button, CloseButton, Group, Text, TextInput, Title } from '@mantine/core'
import { IconBell, IconBellCheck } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { StandingSearch } from '../../../shared/api/news.ts'
import { hrefWith } from '../../app/address.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { ErrorNote } from '../../components/ErrorNote.tsx'
import { attempt, notifyFailure } from '../../components/notify.ts'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { api } from '../../connection/client.ts'
import { queries } from '../../connection/queries.ts'
import { useTask } from '../../connection/use-task.ts'
import rows from '../ForYou.module.css'
import classes from './News.module.css'

const LABEL = 'Tell me when this appears'

function useSearches(circle: string): StandingSearch[] {
  return useQuery(queries.news.searches.queryOptions({ input: { circle } })).data ?? []
}

/** For the Search screen. Pressed again, it stops the waiting. */
export function WatchButton({ query: typed }: { readonly query: string }): ReactNode {
  const circle = useCircle().id
  const query = typed.replace(/\s+/g, ' ')
  const isWatched = useSearches(circle).some((one) => one.query.toLowerCase() === query.toLowerCase())
  const toggle = useTask(() =>
    api.news[isWatched ? 'unwatch' : 'watch']({ circle, query }).catch((error: unknown) =>
      notifyFailure('The change was not saved', error),
    ),
  )
  const Icon = isWatched ? IconBellCheck : IconBell
  return (
    <Button
      variant={isWatched ? 'filled' : 'default'}
      leftSection={<Icon size="1.1em" />}
      aria-pressed={isWatched}
      disabled={query === ''}
      onClick={({ detail }) => detail <= 1 && toggle.run()}
    >
      {LABEL}
    </Button>
  )
}

export function StandingSearches(): ReactNode {
  const circle = useCircle().id
  const searches = useSearches(circle)
  const [typed, setTyped] = useState('')
  const add = useTask(() => api.news.watch({ circle, query: typed }).then(() => setTyped('')), {
    about: typed,
  })
  return (
    <section className={rows.row}>
      <header>
        <Title order={2}>Waiting for</Title>
      </header>
      <Text size="sm" c="dimmed" mb="xs">
        When a member shares a match, or one of your topics keeps a page that has these words, it shows up
        here as news. Nobody learns what you are waiting for.
      </Text>
      <Group
        component="form"
        gap="xs"
        onSubmit={(event) => {
          event.preventDefault()
          add.run()
        }}
      >
        <TextInput
          aria-label="What you are waiting for"
          placeholder="An artist, a title or a few words"
          flex="0 1 22rem"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" variant="default" leftSection={<IconBell size="1.1em" />}>
          {LABEL}
        </Button>
      </Group>
      <ErrorNote error={add.error} />
      {searches.length > 0 && (
        <div role="group" aria-label="Waiting for" className={classes.searches}>
          {searches.map(({ number, query, unread }) => (
            <span key={number}>
              <a href={hrefWith({ q: query }, 'search')}>
                <Name>{query}</Name>
                {unread > 0 && <b> · {unread} new</b>}
              </a>
              <CloseButton
                size="sm"
                radius="xl"
                aria-label={`Stop waiting for ${plainText(query)}`}
                onClick={({ detail }) =>
                  detail <= 1 && attempt('It was not removed', () => api.news.unwatch({ circle, query }))
                }
              />
            </span>
          ))}
        </div>
      )}
    </section>
  )
}
