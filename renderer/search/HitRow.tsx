import { IconBooks } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Holder, SearchHit } from '../../shared/api/search.ts'
import { documentFormatOf } from '../../shared/file-types.ts'
import { formatBytes } from '../../shared/format.ts'
import { factsOf } from '../../shared/search-results.ts'
import { goToHref } from '../app/address.ts'
import { useCircle } from '../circles/current-circle.ts'
import { Name } from '../components/text/Name.tsx'
import { memberName } from '../components/text/plain-text.ts'
import { formatDuration } from '../components/text/time.ts'
import { DownloadButton } from '../items/download/DownloadButton.tsx'
import { ItemRow } from '../items/ItemRow.tsx'
import { lookInside } from '../items/look-inside.tsx'
import { describeItem } from '../items/row-item.ts'
import { workHref } from '../library/address.ts'
import { mediaKindOf, type ListPosition } from '../media/open-media.ts'
import { Picture } from '../pictures/Picture.tsx'
import { folderOf } from './result-rows.ts'
import classes from './Search.module.css'
import { SnippetLine } from './SnippetLine.tsx'

const MAX_NAMED = 2

/** Those who are online come first. */
export function From({ holders, own }: { readonly holders: Holder[]; readonly own: string }): ReactNode {
  const sorted = holders.toSorted((a, b) => Number(b.online) - Number(a.online))
  if (sorted.length === 0) return own
  const named = sorted.slice(0, sorted.length > MAX_NAMED ? 1 : MAX_NAMED)
  return (
    <>
      From{' '}
      {named.map((holder, at) => (
        <span key={holder.peerId}>
          {at > 0 && ' and '}
          <Name>{memberName(holder)}</Name>
        </span>
      ))}
      {sorted.length > named.length && ` and ${sorted.length - named.length} more`}
      {!sorted[0]!.online && ' (offline)'}
    </>
  )
}

export function Within({ folders }: { readonly folders: string[] }): ReactNode {
  return (
    folders.length > 0 && (
      <>
        {' '}
        · in <Name>{folders.join(' / ')}</Name>
      </>
    )
  )
}

function Facts({ facts }: { readonly facts: (string | number | false | undefined)[] }): ReactNode {
  return facts.filter(Boolean).map((fact, at) => (
    <span key={at}>
      {at > 0 && ' · '}
      <Name>{String(fact)}</Name>
    </span>
  ))
}

/** A file's name stands for it unless its title says more, as that of 2104.01234v2.pdf does. */
function titleOf(hit: SearchHit): string | undefined {
  const { title, name, work, details } = hit
  if (work?.isWhole) return title
  // A member could give a program a harmless title.
  const isTitled = (details?.title ?? work?.kind === 'film') && (mediaKindOf(hit) ?? documentFormatOf(name))
  return isTitled && !name.startsWith(title) ? title : undefined
}

function factsOfHit(hit: SearchHit): (string | number | false | undefined)[] {
  const { work, details = {}, formats, size } = hit
  if (work?.isWhole) return [...factsOf(work), formats.join(' or '), formatBytes(size)]
  const { creators = [], album, year = work?.year ?? undefined, seconds, isScan } = details
  return [
    creators.length > MAX_NAMED ? `${creators[0]} and others` : creators.join(', '),
    album,
    year,
    seconds !== undefined && formatDuration(seconds),
    formats.length > 1 ? `${formats.join(' or ')} · ${formatBytes(size)}` : describeItem(hit),
    isScan && 'A scan, with no text to search',
  ]
}

interface Props {
  readonly hit: SearchHit
  /** The hits that it stands with under their folder. */
  readonly folderMates?: SearchHit[]
}

export function HitRow({ hit, folderMates }: Props): ReactNode {
  const circle = useCircle()
  const { work, snippet, page, name } = hit
  const title = titleOf(hit)
  const place: ListPosition | undefined = folderMates && {
    index: folderMates.findIndex(({ key }) => key === hit.key),
    load: async ({ offset, limit }) => ({
      rows: folderMates.slice(offset, offset + limit),
      total: folderMates.length,
    }),
  }
  const showWork = (): void => goToHref(workHref(work!.key))
  const hasCover = work && (work.isWhole || (work.picture && mediaKindOf(hit) !== 'audio'))
  const folders = folderMates || work?.isWhole ? [] : folderOf(hit)
  const facts = <Facts facts={factsOfHit(hit)} />
  return (
    <ItemRow
      item={work?.isWhole ? { ...hit, path: undefined } : hit}
      place={place}
      onOpen={hit.kind === 'folder' ? (work?.isWhole ? showWork : () => lookInside(hit, circle)) : undefined}
      entries={work && [{ label: 'Show in the library', icon: IconBooks, run: showWork }]}
      title={title}
      icon={
        hasCover ? (
          <span className={classes.cover}>
            <Picture source={work.picture} kind={work.kind} title={work.title} />
          </span>
        ) : undefined
      }
      detail={
        <>
          {snippet ? (
            <SnippetLine snippet={snippet} page={page} />
          ) : (
            <span className={classes.line}>{facts}</span>
          )}
          <span className={classes.line}>
            <From holders={hit.localPath === undefined ? hit.holders : []} own="On your shelf" />
            {snippet && <> · {facts}</>}
            <Within folders={title && !work?.isWhole ? [...folders, name] : folders} />
          </span>
        </>
      }
    >
      <DownloadButton item={hit} />
    </ItemRow>
  )
}
