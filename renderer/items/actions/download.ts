import { IconDownload, IconEyeOff, IconFolderShare } from '@tabler/icons-react'
import { attempt } from '../../components/notify.ts'
import { pickPaths } from '../../disk/pick-paths.tsx'
import { confirmDownload } from '../confirm-download.tsx'
import type { ItemAction } from '../row-item.ts'
import { startDownload } from '../start-download.ts'

const FAILURE = 'The download did not start'

export const download: ItemAction = {
  label: 'Download',
  icon: IconDownload,
  appliesTo: ({ have }) => !have,
  run: (item, circle) => attempt(FAILURE, () => startDownload(circle.id, item)),
}

export const downloadTo: ItemAction = {
  label: 'Download to…',
  icon: IconFolderShare,
  appliesTo: ({ have }) => !have,
  run: (item, circle) =>
    attempt(FAILURE, async () => {
      const [to] = await pickPaths('folder', 'Choose where to put it')
      if (to !== undefined) await startDownload(circle.id, item, false, to)
    }),
}

export const downloadPrivately: ItemAction = {
  label: 'Download privately…',
  icon: IconEyeOff,
  appliesTo: ({ have }) => !have,
  run: (item, circle) => confirmDownload({ item, circle, privately: true }),
}
