import { Badge } from '@mantine/core'
import { IconCopyCheck } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { plural } from '../../shared/format.ts'
import { useCircle } from '../circles/current-circle.ts'
import { plainText } from '../components/text/plain-text.ts'
import { queries } from '../connection/queries.ts'

/** Says who else has all of a folder that the user shares. */
export function CopiesMark({ id }: { readonly id: string }): ReactNode {
  const names = useQuery(queries.follows.copies.queryOptions({ input: { circle: useCircle().id } })).data?.[
    id
  ]
  if (!names) return null
  const label = `A whole copy is with ${plainText(names.join(', '))}`
  return (
    <Badge fw={600} leftSection={<IconCopyCheck size={13} />} title={label} role="img" aria-label={label}>
      <span className="if-room">{plural(names.length, 'whole copy', 'whole copies')} elsewhere</span>
    </Badge>
  )
}
