import { tagOfName, type NamedItem } from '../../catalog/index.ts'
import { handleOf, tagOf, type ItemName, type Tag, type Tagged } from './card.ts'
import type { Replica } from './replica.ts'
import { namesProtocol } from '../messages.ts'
import type { Environment } from '../environment.ts'

const MAX_NAMES = 5000
/** How many of the latest names are looked up on the own shelf. */
const MAX_LOOKED_UP = 300

const isRip = ({ work }: NamedItem): boolean => work !== undefined && tagOfName(work) !== undefined

/** Cards carry only tags. Ids and names are fetched for the few items that are going to be shown. */
export class ItemNames {
  readonly #env: Environment
  readonly #replica: Replica
  readonly #known = new Map<Tag, ItemName>()

  constructor(env: Environment, replica: Replica) {
    this.#env = env
    this.#replica = replica
    const { keyring } = env
    env.answer(namesProtocol, (tags) =>
      tags.flatMap((tag) => {
        const item = replica.itemOnCard(tag)
        if (!item) return this.#get(tag) ?? []
        const named = { signer: keyring.signer, item }
        return { ...named, signature: keyring.sign(named) }
      }),
    )
  }

  restore(names: ItemName[]): void {
    for (const named of names) this.#known.set(tagOf(named.item), named)
  }

  itemOf(tag: Tag): NamedItem | undefined {
    return this.#get(tag)?.item
  }

  find(test: (item: NamedItem) => boolean): NamedItem | undefined {
    return this.#known.values().find(({ item }) => test(item))?.item
  }

  /** Who is presumed to hold the named item. The others whose cards list a work may have other rips of it. */
  holdersOf(tag: Tag): string[] {
    const named = this.#get(tag)
    return named && isRip(named.item)
      ? [this.#env.keyring.peerIdOf(named.signer)]
      : this.#replica.holdersOf(tag)
  }

  /** It has no name, or that of a rip whose holder is away while the holder of another is there. */
  isWanting(tag: Tag): boolean {
    const named = this.#get(tag)
    if (!named || !isRip(named.item)) return !named
    const isPresent = (peerId: string): boolean => this.#env.holders.asker.isPresent(peerId)
    return !this.holdersOf(tag).some(isPresent) && this.#replica.holdersOf(tag).some(isPresent)
  }

  /** The items on the own shelf that other members' cards list. */
  held(): Tagged[] {
    return [...this.#known].slice(-MAX_LOOKED_UP).flatMap(([tag, named]) => {
      const item = this.#isValid(tag, named) && this.#env.library.find(named.item)
      return item ? { tag, item } : []
    })
  }

  async fetch(wanted: Tag[]): Promise<void> {
    await this.#env.holders.asker.run({
      keys: wanted.filter((tag) => this.isWanting(tag)),
      holdersOf: (tag) => this.#replica.holdersOf(tag),
      visit: async (peerId, tags) => {
        const offered = await this.#env.holders.asker.ask(peerId, namesProtocol, tags)
        const names = await this.#env.keyring.verified(
          offered.filter((named) => {
            const tag = tagOf(named.item)
            return tags.includes(tag) && this.#isValid(tag, named)
          }),
        )
        if (names.length > 0) {
          this.restore(names)
          this.#env.cardStore.saveNames(names)
          this.#env.onChange()
        }
        return tags.filter((tag) => !this.isWanting(tag))
      },
    })
  }

  /** Drops the names that are no longer valid, and past `MAX_NAMES` the oldest. */
  sweep(): void {
    const surplus = this.#known.size - MAX_NAMES
    const dropped = [...this.#known].filter(([tag], age) => age < surplus || !this.#get(tag))
    for (const [tag] of dropped) this.#known.delete(tag)
    this.#env.cardStore.dropNames(dropped.map(([, named]) => named))
  }

  #get(tag: Tag): ItemName | undefined {
    const named = this.#known.get(tag)
    return named && this.#isValid(tag, named) ? named : undefined
  }

  /** A name is valid only while its signer's card lists the item, so a withdrawn item's name is neither shown nor passed on. */
  #isValid(tag: Tag, { signer }: ItemName): boolean {
    const { isBlocked, keyring } = this.#env
    const card = this.#replica.cards.get(handleOf(signer))
    return card?.signer === signer && card.tags.has(tag) && !isBlocked(keyring.peerIdOf(signer))
  }
}
