import { useEffect, type ReactNode } from 'react'
import { useOpened } from './open-media.ts'
import { Player } from './Player.tsx'
import { Viewer } from './Viewer.tsx'

export function OpenedMedia(): ReactNode {
  const { playing, viewed } = useOpened()
  // What was open belongs to an engine that is no longer on screen, as when the demo ends.
  useEffect(() => () => useOpened.setState({}, true), [])
  return (
    <>
      {playing && <Player opened={playing} />}
      {viewed && <Viewer opened={viewed} />}
    </>
  )
}
