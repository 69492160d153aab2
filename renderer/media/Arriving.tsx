import type { ReactNode } from 'react'
import { api } from '../connection/client.ts'
import { useAsk } from '../connection/use-ask.ts'
import { percentDone, STATE_LABELS } from '../items/download-state.ts'
import { useDownloadNumber } from '../items/start-download.ts'
import type { Opened } from './open-media.ts'

/** Ends a line of facts with how far the file's download is, which explains a wait. */
export function Arriving({ circleId, item }: Opened): ReactNode {
  const number = useDownloadNumber(circleId, item)
  const { data: download, error } = useAsk(
    async () => (number === undefined ? undefined : api.downloads.get({ number })),
    ['downloads'],
    number,
  )
  if (download === undefined || download.state === 'done' || error !== undefined) return null
  return ` · ${STATE_LABELS[download.state]}, ${percentDone(download)}% here`
}
