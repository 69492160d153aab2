import { Button } from '@mantine/core'
import type { ReactNode } from 'react'
import { EmptyState } from '../components/EmptyState.tsx'
import { confirmLink } from '../links/confirm-link.ts'
import { useLinks } from '../links/use-links.ts'
import { openCreateCircle, openJoinCircle } from './dialogs.tsx'

export function NoCircle(): ReactNode {
  useLinks(confirmLink)
  return (
    <main style={{ margin: 'auto' }}>
      <EmptyState
        headingLevel={1}
        title="You are not in any circle"
        actions={
          <>
            <Button onClick={openCreateCircle}>Create a circle</Button>
            <Button variant="default" onClick={() => openJoinCircle()}>
              Join a circle
            </Button>
          </>
        }
      >
        Your files are where you left them. To share again, start a circle of your own or paste an invite.
      </EmptyState>
    </main>
  )
}
