import { Loader, UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import { attempt } from '../components/notify.ts'
import { inDemo, useConnection } from '../connection/state.ts'
import { DamageBanner } from '../profile/DamageBanner.tsx'
import classes from './Banners.module.css'
import { stopDemo } from './demo.tsx'

export function DemoBanner(): ReactNode {
  const connection = useConnection()
  if (!inDemo(connection)) return null
  return (
    <aside aria-label="Demo" className={classes.banner}>
      <span>
        <b>This is a demo.</b>{' '}
        <span className={classes.more}>Its members and files are made up, and are deleted when it ends.</span>
      </span>
      {connection.host?.demo === 'only' ? (
        <span>To end it, press Ctrl+C where you started it.</span>
      ) : (
        <UnstyledButton className={classes.action} onClick={() => attempt('The demo did not stop', stopDemo)}>
          Leave the demo
        </UnstyledButton>
      )}
    </aside>
  )
}

/** Banners that come and go stand below the screen, where they push nothing aside. */
export function TroubleBanners(): ReactNode {
  const connection = useConnection()
  return (
    <>
      <DamageBanner />
      {connection.status === 'lost' && (
        <div role="alert" className={classes.banner} data-trouble>
          <Loader size={13} color="currentColor" />
          <span>
            <b>Reconnecting…</b> Shelfmate has stopped or is restarting. This page carries on when it is back.
          </span>
        </div>
      )}
    </>
  )
}
