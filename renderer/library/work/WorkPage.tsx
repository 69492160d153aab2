import { Button } from '@mantine/core'
import { IconCloudOff } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { Fragment, type MouseEvent, type ReactNode } from 'react'
import type { Holder } from '../../../shared/api/search.ts'
import { formatBytes, listSome, plural } from '../../../shared/format.ts'
import { parseItemLink } from '../../../shared/links.ts'
import { SECTION_OF } from '../../../shared/works.ts'
import { hrefOf, useParams } from '../../app/address.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { EmptyState } from '../../components/EmptyState.tsx'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { useKeptScroll } from '../../components/use-kept-scroll.ts'
import { queries } from '../../connection/queries.ts'
import { DISK_CHECK_MS, useLocalCopy } from '../../items/local-copy.ts'
import type { RowItem } from '../../items/row-item.ts'
import { offlineText } from '../../media/use-source.ts'
import { creatorHref, genreHref, sectionHref } from '../address.ts'
import { Hero } from '../Hero.tsx'
import library from '../Library.module.css'
import { isListenedTo, isReachable, partsOf, type OpenWork } from '../play.ts'
import { joinFacts, KIND_LABELS, lengthText, partsText } from '../wording.ts'
import { Photos } from '../photos/Photos.tsx'
import { About } from './About.tsx'
import { Contents } from './Contents.tsx'
import { Copies } from './Copies.tsx'
import { Related } from './Related.tsx'
import classes from './Work.module.css'
import { WorkButtons } from './WorkButtons.tsx'

export function WorkPage({ workKey }: { readonly workKey: string }): ReactNode {
  const [{ copy }] = useParams()
  const input = { circle: useCircle().id, key: workKey, copy }
  const { data: work, error } = useQuery(
    queries.library.work.queryOptions({
      input,
      refetchInterval: ({ state }) => state.data?.have === true && DISK_CHECK_MS,
    }),
  )
  if (error)
    return (
      <EmptyState
        title="This could not be shown"
        headingLevel={1}
        actions={
          <Button component="a" href={hrefOf('library')} variant="default">
            Go to the library
          </Button>
        }
      >
        <span role="alert">{plainText(error.message)}</span>
      </EmptyState>
    )
  // Until it comes, an empty page holds the place, so that the player stays at the foot.
  return work ? <Loaded work={work} /> : <div className={library.screen} />
}

/** The second half of a double click on a cover lands on this page, where it could start a download. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail <= 1) return
  event.preventDefault()
  event.stopPropagation()
}

/** Why it cannot be played or kept now. `absent` are its holders, if none of them is online. */
function noticeOf({ copy }: RowItem, absent: readonly Holder[]): ReactNode {
  if (copy?.download?.reason) return <Name>{copy.download.reason}</Name>
  return (
    absent.length > 0 && (
      <>
        <IconCloudOff size="1.3em" />
        {offlineText(absent)}. {copy?.download ? 'It' : 'Choose Keep, and it'} arrives when they are back.
      </>
    )
  )
}

function Loaded({ work }: { readonly work: OpenWork }): ReactNode {
  const circle = useCircle().id
  const [params, setParams] = useParams()
  const keptScroll = useKeptScroll()
  const section = SECTION_OF[work.kind]
  const copy = work.copies.find(({ key }) => key === work.copy) ?? work
  const linked = useLocalCopy(circle, { ...parseItemLink(copy.link).item, link: copy.link })
  // The same files may be here in a folder of the user's own.
  const item = { ...linked, have: copy.have || linked.have === true }
  const canOpen = isReachable({ have: item.have, holders: copy.holders })
  const parts = partsOf(work)
  const details = parts[0]?.details
  const seconds = parts.reduce((sum, part) => sum + (part.details?.seconds ?? 0), 0)
  const creators =
    section === 'documents' && details?.creators?.length ? details.creators : [work.creator ?? '']
  const names = copy.holders.map(({ name }) => name)
  const facts = joinFacts(
    work.year,
    partsText({ kind: work.kind, parts: copy.parts }),
    seconds > 0 && lengthText(seconds),
    details?.pages && plural(details.pages, 'page'),
    (section === 'photos' || section === 'documents') && formatBytes(copy.size),
    section === 'photos' && names.length > 0 && `From ${listSome(names.slice(0, 3), names.length)}`,
  )
  const isAlbumOfPhotos = section === 'photos'

  return (
    <div
      ref={isAlbumOfPhotos ? undefined : keptScroll}
      className={library.screen}
      onClickCapture={ignoreSecondClick}
    >
      <Hero
        shape={section === 'films' || section === 'documents' ? 'tall' : 'square'}
        isSmall={isAlbumOfPhotos || undefined}
        back={sectionHref(section)}
        work={work}
        notice={noticeOf(item, canOpen ? [] : copy.holders)}
        kind={KIND_LABELS[work.kind]}
        title={work.title}
        creator={
          work.creator && (
            <>
              <a href={creatorHref(section, work.creator)}>
                {work.kind === 'season' ? 'All seasons' : <Name>{work.creator}</Name>}
              </a>
              {creators.length > 1 && (
                <Name>{`, ${creators.slice(1, 8).join(', ')}${creators.length > 8 ? ' and others' : ''}`}</Name>
              )}
            </>
          )
        }
        facts={
          <>
            <Name>{facts}</Name>
            {work.genres.slice(0, 3).map((genre) => (
              <Fragment key={genre}>
                {' · '}
                <a href={genreHref(section, genre)}>
                  <Name>{genre}</Name>
                </a>
              </Fragment>
            ))}
          </>
        }
      >
        <WorkButtons work={work} item={item} canOpen={canOpen} />
      </Hero>
      {isAlbumOfPhotos ? (
        <Photos filters={{ circle }} album={work.key} empty={null} />
      ) : (
        <div className={classes.page}>
          <div className={classes.columns}>
            <div>
              {(isListenedTo(work) ||
                work.kind === 'season' ||
                (section === 'films' && parts.length > 1)) && <Contents work={work} />}
              <About work={work} />
            </div>
            <div>
              <h2>Who has it</h2>
              <Copies work={work} onChoose={(key) => setParams({ ...params, copy: key }, 'amend')} />
            </div>
          </div>
          <Related work={work} />
        </div>
      )}
    </div>
  )
}
