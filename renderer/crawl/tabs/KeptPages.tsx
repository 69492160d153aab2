import { Badge } from '@mantine/core'
import { IconArticle, IconThumbDown } from '@tabler/icons-react'
import { use, useEffect, type ReactNode } from 'react'
import type { ListedPage } from '../../../shared/api/crawl.ts'
import { useParams } from '../../app/address.ts'
import { CurrentCircle } from '../../circles/current-circle.ts'
import { EmptyState } from '../../components/EmptyState.tsx'
import { IconTile } from '../../components/icons/Tile.tsx'
import { PagedList, pagesOf } from '../../components/lists/PagedList.tsx'
import { Row } from '../../components/lists/Row.tsx'
import { attempt, notify } from '../../components/notify.ts'
import type { MenuEntry } from '../../components/popup-menu.tsx'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { timeAgo } from '../../components/text/time.ts'
import { api } from '../../connection/client.ts'
import { queries } from '../../connection/queries.ts'
import { pageMenu } from '../blocking.tsx'
import classes from '../Crawl.module.css'
import type { TopicCrawl } from '../topic-crawl.ts'
import { MarkedSnippet } from '../reading/MarkedSnippet.tsx'
import { openKeptPage } from '../reading/open-page.tsx'
import { saveToShelf } from '../save-page.ts'
import { shortUrl } from '../wording.ts'
import { FindField } from './FindField.tsx'

function PageRow({ id, topic, url, title, snippet, fetchedAt, isNew, isLatest }: ListedPage): ReactNode {
  const circle = use(CurrentCircle)
  const name = plainText(title || shortUrl(url))
  const reject = (): void =>
    attempt('The label was not saved', async () => {
      await api.crawl.label({ page: id, relevant: false })
      notify('Labelled not relevant', 'To bring it back, change its label under the topic’s Examples.')
    })
  const menu = (): MenuEntry[] => [
    ...(circle ? [saveToShelf(id, circle)] : []),
    { label: 'Not relevant: hide it', icon: IconThumbDown, run: reject },
    ...pageMenu(topic, url),
  ]
  return (
    <Row
      icon={<IconTile icon={IconArticle} hue={160} size={36} />}
      title={<Name>{name}</Name>}
      detail={
        <>
          <div className={classes.snippet}>
            <MarkedSnippet snippet={snippet} />
          </div>
          {timeAgo(fetchedAt)} · {shortUrl(url)}
        </>
      }
      open={{ label: `Read ${name}`, run: () => openKeptPage(id) }}
      menu={{ name, entries: menu }}
    >
      {(isNew || !isLatest) && <Badge>{isLatest ? 'New' : 'Earlier version'}</Badge>}
    </Row>
  )
}

export function KeptPages({ topic: { id: topic } }: TopicCrawl): ReactNode {
  const [{ q: query = '' }] = useParams()
  // On leaving. If that fails, the pages merely stay marked as new.
  useEffect(() => () => void api.crawl.markSeen({ topic }).catch(() => {}), [topic])
  return (
    <>
      <FindField label="Search the kept pages" />
      <PagedList
        label="Kept pages"
        rowHeight={78}
        pages={pagesOf(queries.crawl.pages, { topic, query })}
        keyOf={({ id }) => id}
        empty={
          <EmptyState title={query ? 'No page has all those words' : 'Nothing kept yet'}>
            {query
              ? 'Try fewer words.'
              : 'Pages that fit the topic are kept here, to search and read offline.'}
          </EmptyState>
        }
      >
        {(page) => <PageRow {...page} />}
      </PagedList>
    </>
  )
}
