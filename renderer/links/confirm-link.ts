import { UserError } from '../../shared/errors.ts'
import { parseLink } from '../../shared/links.ts'
import { openJoinCircle } from '../circles/dialogs.tsx'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import { confirmDownload } from '../items/confirm-download.tsx'

/** All that a link can do: ask. Nobody is contacted until the user agrees. */
export function confirmLink(text: string): void {
  attempt('This link cannot be opened', async () => {
    const link = parseLink(text)
    if (link.type === 'join') return openJoinCircle(text)
    const circle = (await api.circles.list()).find(({ id }) => id === link.circleId)
    if (circle === undefined) {
      throw new UserError('It belongs to a circle that you are not in. Ask whoever sent it for an invite.')
    }
    confirmDownload({ item: { ...link.item, link: text }, circle, privately: false })
  })
}
