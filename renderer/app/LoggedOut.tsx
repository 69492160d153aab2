import { Code } from '@mantine/core'
import type { ReactNode } from 'react'
import { EmptyState } from '../components/EmptyState.tsx'

export function LoggedOut(): ReactNode {
  return (
    <main style={{ margin: 'auto' }}>
      <EmptyState headingLevel={1} title="This page needs a fresh link">
        To keep your files safe, each link to Shelfmate works once, in one tab. Open the app again, or run{' '}
        <Code fz="sm" style={{ whiteSpace: 'nowrap' }}>
          shelfmate ui
        </Code>{' '}
        on the computer where it runs and follow the link that it prints.
      </EmptyState>
    </main>
  )
}
