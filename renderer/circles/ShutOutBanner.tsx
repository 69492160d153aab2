import { UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import { inviteRefusedText, WAITING_TEXT } from '../../shared/wording/invite-text.ts'
import { SHUT_OUT_TEXT } from '../../shared/wording/network-text.ts'
import classes from '../app/Banners.module.css'
import { useCircle } from './current-circle.ts'
import { confirmLeave, openJoinCircle } from './dialogs.tsx'
import { openReply } from './reply.tsx'

/** With every screen, since each would otherwise seem to be waiting for members to come online. */
export function ShutOutBanner(): ReactNode {
  const circle = useCircle()
  const { shutOut, waiting } = circle
  if (!shutOut && !waiting) return null
  const trouble = shutOut ? SHUT_OUT_TEXT[shutOut] : waiting?.fault && inviteRefusedText(waiting.fault)
  return (
    <div role={trouble ? 'alert' : 'status'} className={classes.banner} data-trouble={trouble || undefined}>
      <span>{trouble || WAITING_TEXT}</span>
      {!trouble && (
        <UnstyledButton className={classes.action} onClick={() => openReply(circle)}>
          Show the reply link
        </UnstyledButton>
      )}
      <UnstyledButton className={classes.action} onClick={() => openJoinCircle()}>
        Use a new invite
      </UnstyledButton>
      <UnstyledButton className={classes.action} onClick={() => confirmLeave(circle)}>
        Leave this circle
      </UnstyledButton>
    </div>
  )
}
