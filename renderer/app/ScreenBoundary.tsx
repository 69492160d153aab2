import { Button } from '@mantine/core'
import { Component, type ReactNode } from 'react'
import { EmptyState } from '../components/EmptyState.tsx'
import { useConnection } from '../connection/state.ts'

/** Keeps the sidebar alive when a screen fails, as when its code cannot be fetched from a stopped engine. */
export class ScreenBoundary extends Component<{ readonly children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false }

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true }
  }

  override render(): ReactNode {
    return this.state.hasFailed ? <Failed /> : this.props.children
  }
}

function Failed(): ReactNode {
  const isConnected = useConnection(({ status }) => status === 'connected')
  return (
    <EmptyState
      headingLevel={1}
      title="This screen did not open"
      actions={
        <Button disabled={!isConnected} onClick={() => location.reload()}>
          Reload
        </Button>
      }
    >
      {isConnected ? 'Reload to try again.' : 'Reload once Shelfmate is back.'} Nothing is lost.
    </EmptyState>
  )
}
