import { Button, Stack } from '@mantine/core'
import { IconWorld, IconWorldOff, IconWorldSearch } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { CircleInfo, Reach } from '../../shared/api/circles.ts'
import { MEETING_POINTS_TEXT, REACH_TEXT } from '../../shared/wording/network-text.ts'
import { Answered } from '../components/Answered.tsx'
import { Notice } from '../components/Notice.tsx'
import { queries } from '../connection/queries.ts'
import { HostnameForm } from '../members/HostnameForm.tsx'
import { setAnywhere } from './anywhere.tsx'

const WIDE: Reach[] = ['anywhere', 'random-ports', 'direct', 'hostname', 'member']
/** A forwarded port would add nothing. */
const SETTLED: Reach[] = ['checking', 'anywhere', 'direct', 'member']

/** From where the link beside it works, and what would take it further. */
export function ReachCheck({ circle }: { readonly circle: CircleInfo }): ReactNode {
  const network = useQuery(queries.circles.status.queryOptions({ input: { circle: circle.id } }))
  return (
    <Answered answer={network}>
      {({ reach, port, anywhere }) => (
        <Notice
          icon={reach === 'checking' ? IconWorldSearch : WIDE.includes(reach) ? IconWorld : IconWorldOff}
          isGood={WIDE.includes(reach)}
        >
          {REACH_TEXT[reach]}
          {anywhere !== 'on' && (
            <details>
              <summary>Reach other homes</summary>
              <Stack gap="xs" mb="xs" align="flex-start">
                {MEETING_POINTS_TEXT}
                <Button size="xs" onClick={() => setAnywhere(circle, true)}>
                  Use meeting points
                </Button>
              </Stack>
            </details>
          )}
          {!SETTLED.includes(reach) && (
            <details>
              <summary>Use a forwarded port</summary>
              <HostnameForm port={port} />
            </details>
          )}
        </Notice>
      )}
    </Answered>
  )
}
