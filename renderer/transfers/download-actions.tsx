import { Text } from '@mantine/core'
import { upperFirst } from '@mantine/hooks'
import {
  IconArrowBarToDown,
  IconArrowBarToUp,
  IconEqual,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlaylistX,
  IconX,
  type Icon,
} from '@tabler/icons-react'
import type { Download } from '../../shared/api/downloads.ts'
import { plural } from '../../shared/format.ts'
import { PRIORITIES, type Priority } from '../../shared/options/priorities.ts'
import { askToConfirm } from '../components/forms/dialog.tsx'
import type { BulkAction } from '../components/lists/selection.ts'
import { attempt } from '../components/notify.ts'
import type { MenuEntry } from '../components/popup-menu.tsx'
import { api } from '../connection/client.ts'
import { ItemSummary } from '../items/ItemSummary.tsx'

export const PRIORITY_ICONS: Record<Priority, Icon> = {
  low: IconArrowBarToDown,
  normal: IconEqual,
  high: IconArrowBarToUp,
}

type Call = (download: { number: number }) => Promise<void>

/** One that fails, as when it has just been dropped elsewhere, does not hold up the rest. */
async function callEach(downloads: readonly Download[], call: Call): Promise<void> {
  const failures: unknown[] = []
  for (const { number } of downloads) await call({ number }).catch((error: unknown) => failures.push(error))
  if (failures.length > 0) throw failures[0]
}

/** Asks first when something unfinished would be lost. */
export async function drop(downloads: readonly Download[]): Promise<void> {
  const onConfirm = (): Promise<void> => callEach(downloads, api.downloads.cancel)
  if (downloads.every(({ state }) => state === 'done')) return onConfirm()
  const only = downloads.length === 1 ? downloads[0] : undefined
  askToConfirm({
    title: only ? 'Drop this download?' : `Drop ${plural(downloads.length, 'download')}?`,
    body: (
      <>
        {only && <ItemSummary item={only} />}
        <Text>What is unfinished is discarded. Files that are already complete stay.</Text>
      </>
    ),
    confirm: only ? 'Drop download' : 'Drop downloads',
    onConfirm,
  })
}

function forEachChosen(label: string, icon: Icon, call: Call): BulkAction<Download> {
  return { label, icon, run: async ({ rows }) => callEach(await rows(), call) }
}

const priorities = PRIORITIES.toReversed().map((priority) => ({
  priority,
  label: `${upperFirst(priority)} priority`,
  icon: PRIORITY_ICONS[priority],
  call: ({ number }: { number: number }) => api.downloads.prioritise({ number, priority }),
}))

export const removeChosen: BulkAction<Download> = {
  label: 'Remove from list',
  icon: IconX,
  run: async ({ rows }) => drop(await rows()),
}

export const bulkActions: BulkAction<Download>[] = [
  forEachChosen('Pause', IconPlayerPause, api.downloads.pause),
  forEachChosen('Resume', IconPlayerPlay, api.downloads.resume),
  removeChosen,
  ...priorities.map(({ label, icon, call }) => forEachChosen(label, icon, call)),
]

export function entriesFor(download: Download): MenuEntry[] {
  if (download.state === 'done') {
    const run = (): void => attempt('It was not removed', () => drop([download]))
    return [{ label: 'Remove from list', icon: IconPlaylistX, run }]
  }
  return priorities
    .filter(({ priority }) => priority !== download.priority)
    .map(({ label, icon, call }) => ({
      label,
      icon,
      run: () => attempt('The priority was not changed', () => call(download)),
    }))
}
