import { IconEyeOff } from '@tabler/icons-react'
import { confirmDownload } from '../confirm-download.tsx'
import type { ItemAction } from '../row-item.ts'

export const downloadPrivately: ItemAction = {
  label: 'Download privately…',
  icon: IconEyeOff,
  appliesTo: ({ have }) => !have,
  run: (item, circle) => confirmDownload({ item, circle, privately: true }),
}
