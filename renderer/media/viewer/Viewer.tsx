import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { useCircle } from '../../circles/current-circle.ts'
import { Answered, Waiting } from '../../components/Answered.tsx'
import { EmptyState } from '../../components/EmptyState.tsx'
import { FileName } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { DownloadButton } from '../../items/download/DownloadButton.tsx'
import { LocateButton } from '../../items/open-elsewhere.tsx'
import { describeItem, diskPathOf } from '../../items/row-item.ts'
import { FilmViewer } from '../film/FilmViewer.tsx'
import { closeViewer, mediaKindOf, neighboursOf, openMedia, type Opened } from '../open-media.ts'
import { useAbsence, useSource, whyUnreadable } from '../use-source.ts'
import { TextView } from './TextView.tsx'
import { ViewerFrame } from './ViewerFrame.tsx'

const CANNOT_SHOW =
  'Shelfmate cannot read this file. It may be damaged, or in a format that needs another program.'

/** Shows a picture, a film or a text, and steps to the others of its kind in its list. */
export function Viewer({ opened }: { readonly opened: Opened }): ReactNode {
  const { item } = opened
  const { data: neighbours } = useQuery({
    queryKey: ['neighbours', item.link, opened.place?.index],
    queryFn: () => neighboursOf(opened),
  })
  const [previous, next] = [neighbours?.before.at(-1), neighbours?.after[0]].map(
    (other) => other && (() => openMedia(other)),
  )
  const frame = { previous, next, onClose: closeViewer }
  if (mediaKindOf(item) === 'video')
    return <FilmViewer opened={opened} beside={neighbours?.rows ?? []} {...frame} />
  return (
    <ViewerFrame
      title={<FileName>{item.name}</FileName>}
      facts={describeItem(item)}
      actions={<DownloadButton key={item.link} item={item} label="Keep" />}
      {...frame}
    >
      <Content key={item.link} opened={opened} />
    </ViewerFrame>
  )
}

function Content({ opened }: { readonly opened: Opened }): ReactNode {
  const { item } = opened
  return (
    <Answered answer={useSource(item.link)}>
      {(url) =>
        mediaKindOf(item) === 'text' ? (
          <TextView url={url} size={item.size} />
        ) : (
          <Still key={url} url={url} opened={opened} />
        )
      }
    </Answered>
  )
}

function Still({ url, opened }: { readonly url: string; readonly opened: Opened }): ReactNode {
  const { item } = opened
  const circle = useCircle()
  const absence = useAbsence(opened)
  const [isLoaded, setLoaded] = useState(false)
  const [failure, setFailure] = useState<string>()
  const why = failure ?? (isLoaded || absence === undefined ? undefined : `${absence}.`)
  return (
    <>
      {why === undefined ? (
        !isLoaded && <Waiting />
      ) : (
        <EmptyState
          title="This could not be shown"
          actions={diskPathOf(item) && <LocateButton item={item} circle={circle} />}
        >
          <span role="alert">{plainText(why)}</span>
        </EmptyState>
      )}
      <img
        src={url}
        alt={plainText(item.name)}
        hidden={why !== undefined}
        onLoad={() => setLoaded(true)}
        onError={() => void whyUnreadable(url).then((text = CANNOT_SHOW) => setFailure(text))}
      />
    </>
  )
}
