import type { Item } from '../../../shared/items.ts'
import { listingProtocol, openHead } from '../shelf/listings/format.ts'
import { fromHex } from '../lib/hex.ts'
import { holdsProtocol } from '../catalog/holders/messages.ts'
import { browseProtocol, filesProtocol } from '../catalog/shelves/messages.ts'
import type { Peer } from './engines.ts'

const FIRST_PAGE = { sort: 'name', descending: false, offset: 0, limit: 500 } as const

/** The member's view of a holder, in the member's current circle. */
export class Probe {
  readonly #member: Peer
  readonly #holder: Peer

  constructor(member: Peer, holder: Peer) {
    this.#member = member
    this.#holder = holder
  }

  get peer() {
    return this.#holder.parts.circles.resolve(this.#member.circle.id).peerId
  }

  /** Every name that the catalogue, browsing, listing the shelf, signed listings and a search for `query` give away. */
  async names(query: string) {
    const { api, circle } = this.#member
    const { peer } = this
    await this.#member.parts.catalog.in(circle).refresh()
    const files = [
      ...(await this.#member.shelfPaths(peer)),
      ...(await circle.ask(peer, filesProtocol, { after: 0 })).map(({ path }) => path),
    ]
    const names = files.flatMap((path) => path.split('/'))
    const walk = async (folder?: string): Promise<void> => {
      const page = await api.shelf.browse({ peer, folder }).catch(() => undefined)
      const [signed] = folder ? await circle.ask(peer, listingProtocol, [[fromHex(folder), 0]]) : []
      const listing = signed && openHead(circle.id, fromHex(folder!), signed)
      if (listing) names.push(...listing.entries.map(([, , , name]) => name))
      if (listing) names.push(...(listing.pending ?? []).map(([name]) => name))
      const live = await circle.ask(peer, browseProtocol, { ...FIRST_PAGE, ...(folder && { folder }) })
      names.push(...(live?.rows.map(({ name }) => name) ?? []))
      names.push(...(page?.rows.map(({ name }) => name) ?? []))
      await Promise.all(page?.rows.filter(({ kind }) => kind === 'folder').map(({ id }) => walk(id)) ?? [])
    }
    await walk()
    const { hits } = await this.#member.search(query)
    const theirs = hits.filter(({ holders }) => holders.some(({ peerId }) => peerId === peer))
    return new Set([...names, ...theirs.flatMap(({ path }) => path.split('/'))])
  }

  /** Whether the holder admits to a file, or sends a byte of it. */
  async serves(file: Pick<Item, 'id' | 'size'>) {
    const { answers } = await this.#member.circle.ask(this.peer, holdsProtocol, {
      items: [[fromHex(file.id), file.size]],
    })
    return answers[0] !== null || (await this.#member.pull(this.peer, file))[0] === 1
  }
}
