import { UserError } from '../../shared/errors.ts'
import type { LinkedItem } from '../../shared/items.ts'
import { looksLikeLink, parseItemLink, parseLink } from '../../shared/links.ts'
import { openJoinCircle } from '../circles/dialogs.tsx'
import { attempt } from '../components/notify.ts'
import { api } from '../connection/client.ts'
import { confirmDownload } from '../items/confirm-download.tsx'

/** The confirmation shows every one. */
const MAX_LINKS = 200

function itemIn(circleId: string, text: string): LinkedItem {
  const link = parseItemLink(text)
  if (link.circleId !== circleId) throw new UserError('Paste the links of one circle at a time.')
  return { ...link.item, link: text }
}

/** All that a link, or a list of them, can do: ask. Nobody is contacted until the user agrees. */
export function confirmLink(text: string): void {
  attempt('This link cannot be opened', async () => {
    const [first = text, ...more] = text.split(/(?=shelfmate:\/\/)/i).filter(looksLikeLink)
    if (more.length >= MAX_LINKS) throw new UserError(`Paste up to ${MAX_LINKS} links at a time.`)
    const link = parseLink(first)
    if (link.type === 'join') return openJoinCircle(first)
    const circle = (await api.circles.list()).find(({ id }) => id === link.circleId)
    if (circle === undefined) {
      throw new UserError('It belongs to a circle that you are not in. Ask whoever sent it for an invite.')
    }
    const others = more.map((other) => itemIn(circle.id, other))
    confirmDownload({ item: itemIn(circle.id, first), others, circle, privately: false })
  })
}
