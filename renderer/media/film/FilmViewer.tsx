import { IconBadgeCc, IconCheck, IconDots, IconPoint, IconRotate, IconX } from '@tabler/icons-react'
import { useEffect, useState, type ReactNode, type SyntheticEvent } from 'react'
import { useCircle } from '../../circles/current-circle.ts'
import { Waiting } from '../../components/Answered.tsx'
import { openMenu, type MenuEntry } from '../../components/popup-menu.tsx'
import { Name } from '../../components/text/Name.tsx'
import { plainText } from '../../components/text/plain-text.ts'
import { copyPath, showInFolder } from '../../items/actions/locate.ts'
import { DownloadButton } from '../../items/download/DownloadButton.tsx'
import { useLocalCopy } from '../../items/local-copy.ts'
import { describeItem, type RowItem } from '../../items/row-item.ts'
import type { Opened } from '../open-media.ts'
import { otherPlayerEntries } from '../other-player.ts'
import { RoundButton } from '../RoundButton.tsx'
import { TroubleNote } from '../TroubleNote.tsx'
import { useSource } from '../use-source.ts'
import { useStream } from '../use-stream.ts'
import classes from '../viewer/Viewer.module.css'
import { ViewerFrame } from '../viewer/ViewerFrame.tsx'
import { positionOf, resumeAt, usePositions, useSavedPosition } from './positions.ts'
import { subtitlesFor, useSubtitles, type SubtitleFile } from './use-subtitles.ts'

interface Props {
  readonly opened: Opened
  /** The other files of its folder or its work. */
  readonly beside: readonly SubtitleFile[]
  readonly previous?: () => void
  readonly next?: () => void
  readonly onClose: () => void
}

export function FilmViewer({ opened, beside, ...frame }: Props): ReactNode {
  const circle = useCircle()
  const item = useLocalCopy(circle.id, opened.item as RowItem & { readonly title?: string })
  const { data: url } = useSource(item.link)
  const positions = usePositions(opened.circleId)
  // By its label, so that the choice lasts to the next episode.
  const [language, setLanguage] = useState<string | null>()
  const [restarts, setRestarts] = useState({ link: '', count: 0 })
  const isRestarted = restarts.link === item.link

  const choices = subtitlesFor(item, beside)
  const chosen =
    language === null
      ? undefined
      : (choices.find(({ label }) => label === language) ??
        choices.find((one) => one.isOwnLanguage) ??
        choices[0])
  const subtitleEntries = (): MenuEntry[] =>
    [null, ...choices.map(({ label }) => label)].map((label) => ({
      label: label === null ? 'No subtitles' : plainText(label),
      icon: label === (chosen?.label ?? null) ? IconCheck : IconPoint,
      run: () => setLanguage(label),
    }))
  const entries = (): MenuEntry[] => [
    {
      label: 'Play from the start',
      icon: IconRotate,
      run: () => setRestarts({ link: item.link, count: restarts.count + 1 }),
    },
    ...(url === undefined ? [] : otherPlayerEntries(url, item.name)),
    ...[showInFolder, copyPath]
      .filter(({ appliesTo }) => appliesTo(item))
      .map(({ label, icon, run }) => ({ label, icon, run: () => run(item, circle) })),
  ]

  return (
    <ViewerFrame
      title={<Name>{item.title ?? item.name}</Name>}
      facts={describeItem(item)}
      actions={
        <>
          {opened.work === undefined && <DownloadButton key={item.link} item={item} label="Keep" />}
          {choices.length > 0 && (
            <RoundButton
              icon={IconBadgeCc}
              label="Subtitles"
              aria-haspopup="menu"
              onClick={(event) => openMenu(event, subtitleEntries())}
            />
          )}
          <RoundButton
            icon={IconDots}
            label="More"
            aria-haspopup="menu"
            onClick={(event) => openMenu(event, entries())}
          />
        </>
      }
      {...frame}
    >
      {positions.isPending ? (
        <Waiting />
      ) : (
        <Film
          key={`${item.link} ${restarts.count}`}
          opened={opened}
          startAt={isRestarted ? 0 : resumeAt(positionOf(positions.data ?? [], item, opened.work))}
          subtitles={chosen?.link}
          onEnded={opened.work === undefined ? undefined : frame.next}
        />
      )}
    </ViewerFrame>
  )
}

/** Chromium plays a film without the part that it cannot decode, and reports no error. */
function undecodedPart(video: HTMLVideoElement, { details }: RowItem): string | undefined {
  const named = (formats: string | undefined): string => (formats ? ` (${formats})` : '')
  if (video.videoWidth === 0) return `Shelfmate cannot show this film’s picture${named(details?.format)}.`
  const isSilent = 'webkitAudioDecodedByteCount' in video && video.webkitAudioDecodedByteCount === 0
  if (!isSilent) return undefined
  if (details?.audioFormats?.length)
    return `Shelfmate cannot play this film’s sound${named(details.audioFormats.join(', '))}.`
  return details?.format ? undefined : 'This film has no sound, or none that Shelfmate can play.'
}

interface FilmProps {
  readonly opened: Opened
  readonly startAt: number
  readonly subtitles?: string
  readonly onEnded?: () => void
}

function Film({ opened, startAt, subtitles, onEnded }: FilmProps): ReactNode {
  const { ref, trouble, url, retry } = useStream<HTMLVideoElement>(opened, startAt)
  const [undecoded, setUndecoded] = useState<string>()
  const [isDismissed, setDismissed] = useState(false)
  const subtitleError = useSubtitles(ref, subtitles)
  useSavedPosition(ref, opened)
  useEffect(() => ref.current?.focus(), [ref])

  function check({ currentTarget: video }: SyntheticEvent<HTMLVideoElement>): void {
    if (undecoded !== undefined || video.readyState < video.HAVE_FUTURE_DATA) return
    setUndecoded(undecodedPart(video, opened.item))
    // Its sound alone would play on, and the film would count as watched.
    if (video.videoWidth === 0) video.pause()
  }

  const shown = trouble ?? (undecoded === undefined || isDismissed ? undefined : { kind: 'format' as const })
  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/media-has-caption -- they come from the files beside it */}
      <video
        ref={ref}
        autoPlay
        controls
        controlsList="nodownload"
        tabIndex={0}
        data-autofocus
        hidden={trouble?.kind === 'format'}
        onTimeUpdate={check}
        onEnded={onEnded}
      />
      <div className={classes.note} data-alone={trouble !== undefined || undefined}>
        {shown && (
          <TroubleNote item={opened.item} trouble={shown} formatText={undecoded} url={url} retry={retry}>
            {!trouble && <RoundButton icon={IconX} label="Dismiss" onClick={() => setDismissed(true)} />}
          </TroubleNote>
        )}
        {subtitleError && !shown && (
          <p role="alert" className={classes.aside}>
            The subtitles could not be shown. {plainText(subtitleError.message)}
          </p>
        )}
      </div>
    </>
  )
}
