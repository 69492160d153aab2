import { NumberInput, Text } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { CrawlStorage } from '../../shared/api/crawl.ts'
import { formatBytes } from '../../shared/format.ts'
import { DialogForm, openDialog } from '../components/dialog.tsx'
import { api } from '../connection/client.ts'

const GB = 1e9
const LEAST_GB = 0.1

function QuotaForm({
  usedBytes,
  quotaBytes,
  close,
}: CrawlStorage & { readonly close: () => void }): ReactNode {
  const isFull = usedBytes >= quotaBytes
  const [gigabytes, setGigabytes] = useState<number | string>(
    isFull ? Math.ceil(usedBytes / GB) + 1 : quotaBytes / GB,
  )

  async function save(): Promise<void> {
    await api.crawl.setQuota({ bytes: Math.round(Math.max(LEAST_GB, Number(gigabytes)) * GB) })
    for (const { topic, cause } of await api.crawl.list())
      if (cause === 'quota') await api.crawl.resume({ topic })
  }

  return (
    <DialogForm confirm="Save" onConfirm={save} close={close}>
      <Text>
        Crawls use {formatBytes(usedBytes)} now. At the limit they pause and ask. No kept page is ever deleted
        to make room.
      </Text>
      <NumberInput
        label="Limit, in GB"
        min={LEAST_GB}
        max={100_000}
        hideControls
        required
        data-autofocus
        value={gigabytes}
        onChange={setGigabytes}
      />
    </DialogForm>
  )
}

export function editQuota(storage: CrawlStorage): void {
  openDialog('Space for crawls', (close) => <QuotaForm {...storage} close={close} />)
}
