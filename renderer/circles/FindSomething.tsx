import { Button } from '@mantine/core'
import type { ReactNode } from 'react'
import { hrefOf } from '../app/address.ts'
import { useCircle } from './current-circle.ts'
import { InviteButton } from './invite.tsx'

/** The next step for someone who has downloaded nothing: browse and search, or first invite someone. */
export function FindSomething(): ReactNode {
  if (useCircle().online === 0) return <InviteButton />
  return (
    <>
      <Button component="a" href={hrefOf('library')}>
        Open the library
      </Button>
      <Button component="a" href={hrefOf('search')} variant="default">
        Search the circle
      </Button>
    </>
  )
}
