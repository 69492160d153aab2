import { IconEye, IconPlayerPlay } from '@tabler/icons-react'
import { attempt } from '../../components/notify.ts'
import { mediaKindOf, openMedia, verbFor } from '../../media/open-media.ts'
import type { ItemAction } from '../row-item.ts'
import { queueDownload } from '../start-download.ts'

function downloadAnd(verb: ReturnType<typeof verbFor>, icon: ItemAction['icon']): ItemAction {
  return {
    label: `Download and ${verb.toLowerCase()}`,
    icon,
    appliesTo(item) {
      const kind = mediaKindOf(item)
      return !item.have && kind !== undefined && verbFor(kind) === verb
    },
    run: (item, circle) =>
      attempt('The download did not start', async () => {
        await queueDownload(circle.id, item)
        openMedia({ item, circleId: circle.id })
      }),
  }
}

export const downloadAndPlay = downloadAnd('Play', IconPlayerPlay)
export const downloadAndView = downloadAnd('View', IconEye)
