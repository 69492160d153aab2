import { Button } from '@mantine/core'
import { IconCloudOff } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { Fragment, type MouseEvent, type ReactNode } from 'react'
import { formatBytes, plural } from '../../../shared/format.ts'
import { parseItemLink } from '../../../shared/links.ts'
import { SECTION_OF } from '../../../shared/works.ts'
import { hrefOf, useParams } from '../../app/address.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { EmptyState } from '../../components/EmptyState.tsx'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { useKeptScroll } from '../../components/use-kept-scroll.ts'
import { queries } from '../../connection/queries.ts'
import { ItemRow } from '../../items/ItemRow.tsx'
import { useLocalCopy } from '../../items/local-copy.ts'
import { languageName } from '../../media/film/use-subtitles.ts'
import { offlineText } from '../../media/use-source.ts'
import { Picture } from '../../pictures/Picture.tsx'
import { creatorHref, genreHref, sectionHref } from '../address.ts'
import { Hero } from '../Hero.tsx'
import library from '../Library.module.css'
import { isListenedTo, isReachable, partsOf, type OpenWork } from '../play.ts'
import { joinFacts, KIND_LABELS, lengthText, partsText, SCAN_TEXT } from '../wording.ts'
import { Photos } from '../photos/Photos.tsx'
import { Contents } from './Contents.tsx'
import { Copies } from './Copies.tsx'
import { Related } from './Related.tsx'
import classes from './Work.module.css'
import { WorkButtons } from './WorkButtons.tsx'

const EXTRAS_SHOWN = 20

export function WorkPage({ workKey }: { readonly workKey: string }): ReactNode {
  const [{ copy }] = useParams()
  const input = { circle: useCircle().id, key: workKey, copy }
  const { data: work, error } = useQuery(queries.library.work.queryOptions({ input }))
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

function Loaded({ work }: { readonly work: OpenWork }): ReactNode {
  const circle = useCircle().id
  const [params, setParams] = useParams()
  const keptScroll = useKeptScroll()
  const section = SECTION_OF[work.kind]
  const copy = work.copies.find(({ key }) => key === work.copy) ?? work
  const item = useLocalCopy(circle, { ...parseItemLink(copy.link).item, link: copy.link, have: copy.have })
  const canOpen = isReachable({ have: item.have, holders: copy.holders })
  const parts = partsOf(work)
  const details = parts[0]?.details
  const seconds = parts.reduce((sum, part) => sum + (part.details?.seconds ?? 0), 0)
  const creators =
    section === 'documents' && details?.creators?.length ? details.creators : [work.creator ?? '']
  const facts = joinFacts(
    work.year,
    partsText({ kind: work.kind, parts: copy.parts }),
    seconds > 0 && lengthText(seconds),
    details?.pages && plural(details.pages, 'page'),
    (section === 'photos' || section === 'documents') && formatBytes(copy.size),
    section === 'photos' &&
      copy.holders.length > 0 &&
      `From ${copy.holders
        .slice(0, 3)
        .map(({ name }) => name)
        .join(', ')}`,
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
        picture={<Picture source={work.picture} kind={work.kind} title={work.title} />}
        kind={KIND_LABELS[work.kind]}
        title={work.title}
        creator={
          work.creator && (
            <>
              <a href={creatorHref(section, work.creator)}>
                <Name>{work.creator}</Name>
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
      {!canOpen && copy.holders.length > 0 && (
        <p role="status" className={classes.away}>
          <IconCloudOff size="1.3em" />
          {offlineText(copy.holders)}. {item.copy?.download ? 'It' : 'Choose Keep, and it'} arrives when they
          are back.
        </p>
      )}
      {item.copy?.download?.reason && (
        <p role="status" className={classes.away}>
          <Name>{item.copy.download.reason}</Name>
        </p>
      )}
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

/** A document's opening, what a film or a document is made of, and the files that come with a work. */
function About({ work }: { readonly work: OpenWork }): ReactNode {
  const [first] = partsOf(work)
  const { format, width, height, audioFormats, doi } = first?.details ?? {}
  const subtitles = work.files.filter(({ role }) => role === 'subtitles')
  const languages = [
    ...new Set(subtitles.flatMap(({ language }) => (language ? languageName(language) : []))),
  ]
  const extras = work.files.filter(({ role }) => role === 'extra').slice(0, EXTRAS_SHOWN)
  const isFilm = SECTION_OF[work.kind] === 'films'
  const facts = Object.entries({
    Picture: isFilm && joinFacts(width && `${width} × ${height}`, format),
    Sound: isFilm && audioFormats?.join(', '),
    Subtitles: subtitles.length > 0 && (languages.join(', ') || 'Yes'),
    DOI: doi,
    File: work.parts === 1 && first?.name,
  }).flatMap(([name, value]) => (value ? [{ name, value }] : []))
  return (
    <>
      {(work.isScan === true || work.opening) && (
        <>
          <h2>{work.isScan ? 'No text' : 'How it starts'}</h2>
          <p className={classes.opening}>
            {work.isScan ? SCAN_TEXT : <Name>{`${work.opening?.replace(/\s+/g, ' ')}…`}</Name>}
          </p>
        </>
      )}
      {facts.length > 0 && (
        <>
          <h2>Details</h2>
          <dl className={classes.details}>
            {facts.map(({ name, value }) => (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd>
                  <Name>{value}</Name>
                </dd>
              </Fragment>
            ))}
          </dl>
        </>
      )}
      {extras.length > 0 && (
        <>
          <h2>Comes with</h2>
          <ul className={classes.extras}>
            {extras.map((file) => (
              <li key={file.path}>
                <ItemRow item={file} />
              </li>
            ))}
          </ul>
        </>
      )}
    </>
  )
}
