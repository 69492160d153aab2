import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Answered } from '../../components/Answered.tsx'
import { FileName } from '../../components/text/Name.tsx'
import { DownloadButton } from '../../items/download/DownloadButton.tsx'
import { describeItem } from '../../items/row-item.ts'
import { FilmViewer } from '../film/FilmViewer.tsx'
import { closeViewer, mediaKindOf, neighboursOf, openMedia, splitAround, type Opened } from '../open-media.ts'
import { useSource } from '../use-source.ts'
import { PhotoViewer } from './PhotoViewer.tsx'
import { TextView } from './TextView.tsx'
import { ViewerFrame } from './ViewerFrame.tsx'

/** Shows a picture, a film or a text, and steps to the others of its kind in its list. */
export function Viewer({ opened }: { readonly opened: Opened }): ReactNode {
  const { item } = opened
  const { data: neighbours } = useQuery({
    queryKey: ['neighbours', item.link, opened.place?.index],
    queryFn: () => neighboursOf(opened),
  })
  // The last answer serves while the next is on its way, so that no press of an arrow key is lost.
  const { before, after } = splitAround(neighbours?.alike ?? [], opened)
  const [previous, next] = [before.at(-1), after[0]].map((other) => other && (() => openMedia(other)))
  const frame = { previous, next, onClose: closeViewer }
  if (mediaKindOf(item) === 'image')
    return <PhotoViewer opened={opened} following={after[0]?.item} {...frame} />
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
  return <Answered answer={useSource(item.link)}>{(url) => <TextView url={url} size={item.size} />}</Answered>
}
