import { Checkbox, Stack, Text } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { CircleInfo } from '../../../shared/api/circles.ts'
import { plural } from '../../../shared/format.ts'
import type { LinkedItem } from '../../../shared/items.ts'
import { DialogForm, openDialog } from '../../components/forms/dialog.tsx'
import { Name } from '../../components/text/Name.tsx'
import { ItemSummary } from '../ItemSummary.tsx'
import { startDownload, startDownloads } from './start-download.ts'

export const PRIVATE_DOWNLOAD =
  'It stays off your shelf and out of your history, and you never pass it on. The members who hold it still see your request.'

interface Request {
  readonly item: LinkedItem
  /** More items, to be taken along with it. */
  readonly others?: readonly LinkedItem[]
  readonly circle: CircleInfo
  readonly privately: boolean
}

export function confirmDownload(request: Request): void {
  const what = request.others?.length
    ? plural(request.others.length + 1, 'item')
    : `this ${request.item.kind}`
  openDialog(`Download ${what}?`, <DownloadForm {...request} />)
}

function DownloadForm({ item, others = [], circle, privately }: Request): ReactNode {
  const [isPrivate, setPrivate] = useState(privately)
  const items = [item, ...others]
  const start = (): Promise<void> =>
    others.length === 0 ? startDownload(item, isPrivate) : startDownloads(items, undefined, isPrivate)
  return (
    <DialogForm confirm="Download" onConfirm={start}>
      <Stack
        gap={6}
        mah="40vh"
        style={{ overflowY: 'auto' }}
        {...(others.length > 0 && { role: 'group', 'aria-label': 'Items', tabIndex: 0 })}
      >
        {items.map((one, index) => (
          <ItemSummary key={index} item={one} />
        ))}
      </Stack>
      <Text>
        It comes from members of <Name bold>{circle.name}</Name>
        {isPrivate ? '.' : ', and joins your shelf there when it is done.'}
        {!circle.current && ' Switch to that circle to follow its progress.'}
      </Text>
      <Checkbox
        label="Download privately"
        description={PRIVATE_DOWNLOAD}
        checked={isPrivate}
        onChange={(event) => setPrivate(event.currentTarget.checked)}
      />
    </DialogForm>
  )
}
