import { makeExample } from '../../topics/examples/make-example.tsx'
import type { ItemAction } from '../row-item.ts'
import { copyLink, copyPath, showInFolder } from './locate.ts'
import { download, downloadFolder, downloadPrivately, downloadTo } from './download.ts'
import { keepBack, shareCopy, unshare } from './sharing.tsx'
import { takenWith } from './taken-with.tsx'
import { keepUpToDate } from '../../following/start-following.tsx'

/** In menu order. */
export const itemActions: readonly ItemAction[] = [
  download,
  downloadPrivately,
  downloadTo,
  downloadFolder,
  keepUpToDate,
  takenWith,
  makeExample,
  showInFolder,
  copyLink,
  copyPath,
  shareCopy,
  keepBack,
  unshare,
]
