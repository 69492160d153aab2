import { Checkbox, Text } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { CircleInfo } from '../../shared/api/circles.ts'
import type { LinkedItem } from '../../shared/items.ts'
import { DialogForm, openDialog } from '../components/dialog.tsx'
import { Name } from '../components/Name.tsx'
import { ItemSummary } from './ItemSummary.tsx'
import { startDownload } from './start-download.ts'

export const PRIVATE_DOWNLOAD =
  'It stays off your shelf and your card, and you never pass it on. The members who hold it still see your request.'

interface Request {
  readonly item: LinkedItem
  readonly circle: CircleInfo
  readonly privately: boolean
}

export function confirmDownload(request: Request): void {
  openDialog(`Download this ${request.item.kind}?`, (close) => <DownloadForm {...request} close={close} />)
}

function DownloadForm({
  item,
  circle,
  privately,
  close,
}: Request & { readonly close: () => void }): ReactNode {
  const [isPrivate, setPrivate] = useState(privately)
  return (
    <DialogForm confirm="Download" close={close} onConfirm={() => startDownload(circle.id, item, isPrivate)}>
      <ItemSummary item={item} />
      <Text>
        It comes from members of{' '}
        <b>
          <Name>{circle.name}</Name>
        </b>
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
