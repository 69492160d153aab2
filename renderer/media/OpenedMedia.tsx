import { useModals } from '@mantine/modals'
import { useQuery } from '@tanstack/react-query'
import { useEffect, type ReactNode } from 'react'
import { CurrentCircle } from '../circles/current-circle.ts'
import { queries } from '../connection/queries.ts'
import { Reader } from '../reading/Reader.tsx'
import { closeViewer, mediaKindOf, useOpenedMedia } from './open-media.ts'
import { closePlayer, currentTrack, usePlayer } from './player/player-state.ts'
import { Player } from './player/Player.tsx'
import { Viewer } from './viewer/Viewer.tsx'

export function OpenedMedia(): ReactNode {
  const { viewed } = useOpenedMedia()
  const track = usePlayer(currentTrack)
  const circles = useQuery(queries.circles.list.queryOptions()).data
  // Music plays on after a switch of circles, and must ask only its own for pictures.
  const circle = circles?.find(({ id }) => id === track?.circleId)
  // A dialog that opens later, as for a pasted link, would lie unseen beneath the viewer.
  const dialog = useModals().modals.at(-1)?.id
  useEffect(() => (dialog === undefined ? undefined : closeViewer()), [dialog])
  // What was open belongs to an engine that is no longer on screen, as when the demo ends.
  useEffect(
    () => () => {
      closeViewer()
      closePlayer()
    },
    [],
  )
  return (
    <>
      {track && circle && (
        <CurrentCircle value={circle}>
          <Player track={track} />
        </CurrentCircle>
      )}
      {viewed &&
        (mediaKindOf(viewed.item) === 'document' ? <Reader opened={viewed} /> : <Viewer opened={viewed} />)}
    </>
  )
}
