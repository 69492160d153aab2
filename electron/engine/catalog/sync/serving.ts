import type { Circle } from '../../network/index.ts'
import type { CatalogueFile } from '../file/catalogue-file.ts'
import type { Batch } from './batch.ts'
import { emptyBatch, type Pull } from './differences.ts'
import { noticeProtocol, pullProtocol } from './messages.ts'
import { BUSY_GATHER_MS, type Publisher } from './publisher.ts'

/** Answers pulls of the own list, and tells those who have pulled it when it changes. */
export function serveOwnList(circle: Circle, file: CatalogueFile, publisher: Publisher): void {
  /** A member is told once, and then not again until it has pulled. */
  const waiting = new Set<string>()

  const read = async (pull: Pull): Promise<Batch> => {
    const own = file.lists.get('')
    const hasAll = !own || (pull.epoch === own.epoch && pull.since === own.head && pull.after === 0)
    return hasAll ? emptyBatch(own) : file.read('differences', pull)
  }
  circle.answer(pullProtocol, async (pull, peerId) => {
    for (;;) {
      const isCaughtUp = await publisher.caughtUp()
      circle.lifetime.signal.throwIfAborted()
      waiting.add(peerId)
      if (!isCaughtUp) return null
      const rules = publisher.rulesFollowed
      const batch = await read(pull)
      // The user may have kept something back meanwhile.
      if (rules !== undefined && rules === publisher.rulesFollowed) return batch
    }
  })

  const tell = (peerId: string): void =>
    circle.lifetime.run('telling of a change', () =>
      circle.ask(peerId, noticeProtocol, null).catch(() => circle.isOnline(peerId) && waiting.add(peerId)),
    )
  const tellAll = (): void => {
    for (const peerId of waiting) if (waiting.delete(peerId) && circle.isOnline(peerId)) tell(peerId)
  }
  // Each pull starts a round, so during a scan two members would keep each other pulling.
  const tellLater = circle.lifetime.coalesced(BUSY_GATHER_MS, 'telling of changes', tellAll)
  publisher.on('published', () => (publisher.isBusy ? tellLater() : tellAll()))
  circle.on('offline', (peerId) => waiting.delete(peerId))
  // The member may not have seen this peer go, and would then not pull by itself.
  circle.on('online', (peerId) => circle.isLarge || tell(peerId))
}
