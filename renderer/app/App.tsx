import { useMantineColorScheme } from '@mantine/core'
import { modals } from '@mantine/modals'
import { useQuery } from '@tanstack/react-query'
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { Settings } from '../../shared/api/settings.ts'
import { AnywhereOffer } from '../circles/anywhere.tsx'
import { CurrentCircle } from '../circles/current-circle.ts'
import { NoCircle } from '../circles/NoCircle.tsx'
import { ShutOutBanner } from '../circles/ShutOutBanner.tsx'
import { Answered, both, Waiting } from '../components/Answered.tsx'
import { queries } from '../connection/queries.ts'
import { engineId, useConnection } from '../connection/state.ts'
import { FirstRun } from '../first-run/FirstRun.tsx'
import { isOver, type Setup } from '../first-run/SetupForm.tsx'
import classes from './App.module.css'
import { DemoBanner, TroubleBanners } from './Banners.tsx'
import { LoggedOut } from './LoggedOut.tsx'
import { Shell } from './Shell.tsx'

export function App(): ReactNode {
  const connection = useConnection()
  // The demo and a restored profile are other engines, so no screen, form or dialog outlives the switch.
  const engine = engineId(connection)
  useEffect(() => (engine === undefined ? undefined : () => modals.closeAll()), [engine])
  return (
    <div className={classes.app}>
      {connection.status === 'logged-out' ? (
        <LoggedOut />
      ) : (
        <>
          <DemoBanner />
          {connection.host ? <LoadedProfile key={engine} /> : <Waiting />}
          <TroubleBanners />
        </>
      )}
    </div>
  )
}

function LoadedProfile(): ReactNode {
  const settings = useQuery(queries.settings.get.queryOptions())
  const circles = useQuery(queries.circles.list.queryOptions())
  return (
    <Answered answer={both(settings, circles)} keepsData>
      {([saved, all]) => <Profile settings={saved} circles={all} />}
    </Answered>
  )
}

function Profile({
  settings,
  circles,
}: {
  readonly settings: Settings
  readonly circles: CircleInfo[]
}): ReactNode {
  const applyTheme = useEffectEvent(useMantineColorScheme().setColorScheme)
  useEffect(() => applyTheme(settings.theme), [settings.theme])

  // The first run saves the name before it joins, so it has to stay to show why a join failed.
  const [setup, setSetup] = useState<Setup>()
  const circle = circles.find(({ current }) => current)
  if (setup !== undefined && isOver(setup, circle)) setSetup(undefined)
  if (setup !== undefined || settings.name === '') {
    return <FirstRun settings={settings} existing={circle} onProgress={setSetup} />
  }
  if (circle === undefined) return <NoCircle />
  return (
    <CurrentCircle value={circle}>
      <Shell circles={circles} userName={settings.name} />
      <ShutOutBanner />
      <AnywhereOffer />
    </CurrentCircle>
  )
}
