import type { ItemAction } from '../row-item.ts'
import { copyLink, copyPath } from './copy.ts'
import { downloadPrivately } from './download-privately.ts'
import { showInFolder } from './show-in-folder.ts'
import { unshare } from './unshare.tsx'

/** In menu order. */
export const itemActions: readonly ItemAction[] = [
  downloadPrivately,
  showInFolder,
  copyLink,
  copyPath,
  unshare,
]
