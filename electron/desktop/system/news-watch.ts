import type { Host } from '../../server/index.ts'

/** What appears within this long of a notification belongs to its batch, unless that has been read. */
const BATCH_MS = 3_600_000

/** Calls back once for each batch of things that standing searches find, in any circle. */
export function watchNews(host: Host, onFound: () => void): void {
  let [unread, toldAt] = [0, -Infinity]
  async function look(): Promise<void> {
    const { api, parts } = host.engine
    const searches = await Promise.all(parts.circles.all().map(({ id }) => api.news.searches({ circle: id })))
    const before = unread
    unread = searches.flat().reduce((sum, search) => sum + search.unread, 0)
    if (unread <= before || (before > 0 && Date.now() - toldAt < BATCH_MS)) return
    toldAt = Date.now()
    onFound()
  }
  // The engine has logged a failure.
  host.events.on('changed', (subjects) => subjects.includes('news') && void look().catch(() => {}))
}
