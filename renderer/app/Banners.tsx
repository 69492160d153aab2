import { Loader, UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import { attempt } from '../components/notify.ts'
import { inDemo, useConnection } from '../connection/state.ts'
import { DamageBanner } from '../profile/DamageBanner.tsx'
import classes from './Banners.module.css'
import { stopDemo } from './demo.tsx'

export function Banners(): ReactNode {
  const connection = useConnection()
  return (
    <>
      {inDemo(connection) && (
        <aside aria-label="Demo" className={classes.banner}>
          <span>
            <b>This is a demo.</b> Its members and files are made up, and are deleted when it ends.
          </span>
          {connection.host?.demo === 'only' ? (
            <span>To end it, press Ctrl+C where you started it.</span>
          ) : (
            <UnstyledButton
              className={classes.action}
              onClick={() => attempt('The demo did not stop', stopDemo)}
            >
              Leave the demo
            </UnstyledButton>
          )}
        </aside>
      )}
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
