import { IconPlayerPause, IconPlayerPlay, IconZoomIn } from '@tabler/icons-react'
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react'
import { formatBytes } from '../../../shared/format.ts'
import { useCircle } from '../../circles/current-circle.ts'
import { Waiting } from '../../components/Answered.tsx'
import { EmptyState } from '../../components/EmptyState.tsx'
import { FileName } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { DownloadButton } from '../../items/download/DownloadButton.tsx'
import { LocateButton } from '../../items/open-elsewhere.tsx'
import { diskPathOf, type RowItem } from '../../items/row-item.ts'
import { sourceOf } from '../../pictures/source.ts'
import { usePicture } from '../../pictures/use-picture.ts'
import type { Opened } from '../open-media.ts'
import { RoundButton } from '../RoundButton.tsx'
import { useAbsence, useSource } from '../use-source.ts'
import { useSlideshow } from './slideshow.ts'
import classes from './Viewer.module.css'
import { ViewerFrame } from './ViewerFrame.tsx'

const SLIDE_MS = 4000
const TAKEN = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' })
const CANNOT_SHOW = 'Shelfmate cannot read this picture. It may be damaged, or need another program.'
const LARGE = { pictureSize: 'large', isAsked: true } as const

interface Props {
  readonly opened: Opened
  /** The next picture, which is fetched ahead. */
  readonly following?: RowItem
  readonly previous?: () => void
  readonly next?: () => void
  readonly onClose: () => void
}

function factsOf({ details, size }: RowItem): string {
  const { takenAt, width, height } = details ?? {}
  const facts = [
    takenAt && TAKEN.format(takenAt),
    width && height && `${width} × ${height}`,
    formatBytes(size),
  ]
  return facts.filter(Boolean).join(' · ')
}

/** Shows the holder's window-sized copy, which is a tenth of a photo's bytes and which any browser can read. */
export function PhotoViewer({ opened, following, ...frame }: Props): ReactNode {
  const { item } = opened
  const small = usePicture(sourceOf(item), { isAsked: true })
  const large = usePicture(sourceOf(item), LARGE)
  const isSettled = large.dataUrl !== undefined || large.missing !== undefined
  usePicture(following ? sourceOf(following) : null, { ...LARGE, isWanted: isSettled })
  const [zoomed, setZoomed] = useState<string>()
  const isZoomed = zoomed === item.id

  const isPlaying = useSlideshow(({ isOn }) => isOn)
  const advance = useEffectEvent(() => (frame.next ? frame.next() : useSlideshow.setState({ isOn: false })))
  useEffect(() => {
    if (!isPlaying || !isSettled || isZoomed) return undefined
    const timer = setTimeout(advance, SLIDE_MS)
    return () => clearTimeout(timer)
  }, [isPlaying, isSettled, isZoomed, item.id])

  // The file itself has every pixel, a GIF's movement, and formats that only the browser reads.
  const wantsFile = large.missing === 'none' || /\.gif$/i.test(item.name) || isZoomed
  const shown = large.dataUrl ?? small.dataUrl
  return (
    <ViewerFrame
      title={<FileName>{item.name}</FileName>}
      facts={factsOf(item)}
      actions={
        <>
          <DownloadButton key={item.link} item={item} label="Keep" />
          <RoundButton
            icon={IconZoomIn}
            label="Full size"
            aria-pressed={isZoomed}
            onClick={() => setZoomed(isZoomed ? undefined : item.id)}
          />
          {opened.place && (
            <RoundButton
              icon={isPlaying ? IconPlayerPause : IconPlayerPlay}
              label="Slideshow"
              aria-pressed={isPlaying}
              onClick={() => useSlideshow.setState({ isOn: !isPlaying })}
            />
          )}
        </>
      }
      {...frame}
    >
      <Still
        key={item.id}
        opened={opened}
        picture={shown}
        isRough={large.dataUrl === undefined}
        isAway={large.missing === 'away'}
        wantsFile={wantsFile}
        isZoomed={isZoomed}
      />
    </ViewerFrame>
  )
}

interface StillProps {
  readonly opened: Opened
  readonly picture: string | undefined
  /** The picture is the grid's small one, stretched. */
  readonly isRough: boolean
  readonly isAway: boolean
  readonly wantsFile: boolean
  readonly isZoomed: boolean
}

function centre(box: HTMLElement | null): void {
  box?.scrollTo((box.scrollWidth - box.clientWidth) / 2, (box.scrollHeight - box.clientHeight) / 2)
}

function Still({ opened, picture, isRough, isAway, wantsFile, isZoomed }: StillProps): ReactNode {
  const { item } = opened
  const circle = useCircle()
  const absence = `${useAbsence(opened) ?? 'Nobody who has this picture answers'}.`
  const source = useSource(item.link, 0, wantsFile)
  const [file, setFile] = useState<'loaded' | 'failed'>()
  const url = wantsFile && file === 'loaded' ? source.data : picture
  const hasFailed = wantsFile && (file === 'failed' || source.isError)
  if (url === undefined && (isAway || hasFailed))
    return (
      <EmptyState
        title="This could not be shown"
        actions={diskPathOf(item) && <LocateButton item={item} circle={circle} />}
      >
        <span role="alert">{isAway ? absence : CANNOT_SHOW}</span>
      </EmptyState>
    )
  return (
    <>
      {url === undefined && <Waiting />}
      <div
        key={String(isZoomed)}
        role="group"
        aria-label="Picture"
        className={classes.still}
        data-zoomed={isZoomed || undefined}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard scrolls it
        tabIndex={isZoomed ? 0 : undefined}
      >
        {url !== undefined && (
          <img
            src={url}
            alt={plainText(item.name)}
            data-rough={(isRough && url === picture) || undefined}
            onLoad={({ currentTarget }) => centre(currentTarget.parentElement)}
          />
        )}
        {wantsFile && !file && (
          <img
            hidden
            src={source.data}
            alt=""
            onLoad={() => setFile('loaded')}
            onError={() => setFile('failed')}
          />
        )}
      </div>
      {isAway && (
        <p role="status" className={classes.caption}>
          {absence} This is a small copy.
        </p>
      )}
    </>
  )
}
