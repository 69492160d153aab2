import { compare } from './compare.ts'
import { meetingKeys, type Identity } from './identity.ts'

/** A key that more identities share says nothing, and comparing them all would take too long. */
const MAX_SHARING_A_KEY = 100
const MAX_PAIRS_CHECKED = 2500

export interface Joinable {
  /** The same for copies whose parts have the same bytes. */
  readonly bytes: string
  readonly identity: Identity
}

/** Copies that nothing tells apart. */
interface Node<Copy> {
  readonly signature: string
  readonly identity: Identity
  readonly copies: Copy[]
  group: Node<Copy>[]
}
type Pair<Copy> = [Node<Copy>, Node<Copy>]

function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}

function nodesOf<Copy extends Joinable>(copies: readonly Copy[]): Node<Copy>[] {
  const nodes = new Map<string, Node<Copy>>()
  for (const copy of copies) {
    const { identity, bytes } = copy
    // Two files called "Notes" agree in everything, and are still not one work.
    const isTelling = compare(identity, identity) !== 'unrelated'
    const signature = JSON.stringify(identity) + (isTelling ? '' : bytes)
    const node = nodes.get(signature) ?? { signature, identity, copies: [], group: [] }
    if (node.copies.push(copy) > 1) continue
    node.group.push(node)
    nodes.set(signature, node)
  }
  return [...nodes.values()]
}

function merge<Copy>({ group: a }: Node<Copy>, { group: b }: Node<Copy>): void {
  if (a === b) return
  const [larger, smaller] = a.length > b.length ? [a, b] : [b, a]
  for (const node of smaller) larger.push(Object.assign(node, { group: larger }))
}

function areApart<Copy>(a: Node<Copy>[], b: Node<Copy>[]): boolean {
  if (a.length * b.length > MAX_PAIRS_CHECKED) return true
  return a.some((one) => b.some((other) => verdictOn(inOrder(one, other)) === 'apart'))
}

const inOrder = <Copy>(a: Node<Copy>, b: Node<Copy>): Pair<Copy> =>
  a.signature < b.signature ? [a, b] : [b, a]
const verdictOn = <Copy>([a, b]: Pair<Copy>): ReturnType<typeof compare> => compare(a.identity, b.identity)

/** In an order that comes from the copies alone, since an earlier merge can rule out a later one. */
function mergeAll<Copy>(pairs: Pair<Copy>[]): void {
  const order = (a: Node<Copy>, b: Node<Copy>): number => (a === b ? 0 : a.signature < b.signature ? -1 : 1)
  for (const [a, b] of pairs.toSorted((one, other) => order(one[0], other[0]) || order(one[1], other[1])))
    if (a.group !== b.group && !areApart(a.group, b.group)) merge(a, b)
}

/** Leaves out the pairs of a group that is as likely to be either of two works. */
function withoutDoubtful<Copy>(pairs: Pair<Copy>[]): Pair<Copy>[] {
  const open = pairs.filter(([a, b]) => a.group !== b.group && !areApart(a.group, b.group))
  const candidates = new Map<Node<Copy>[], Node<Copy>[][]>()
  for (const [a, b] of open) {
    addTo(candidates, a.group, b.group)
    addTo(candidates, b.group, a.group)
  }
  const doubtful = new Set<Node<Copy>[]>()
  for (const [group, all] of candidates) {
    const others = [...new Set(all)]
    const hasRivals = (): boolean => others.some((a, at) => others.slice(at + 1).some((b) => areApart(a, b)))
    if (others.length > 20 || hasRivals()) doubtful.add(group)
  }
  return open.filter(([a, b]) => !doubtful.has(a.group) && !doubtful.has(b.group))
}

/** Sorts copies into works. Which copies end up together does not depend on their order. */
export function joinCopies<Copy extends Joinable>(copies: readonly Copy[]): Copy[][] {
  if (copies.length === 1) return [[...copies]]
  const nodes = nodesOf(copies)
  const byBytes = new Map<string, Node<Copy>>()
  const byKey = new Map<string, Node<Copy>[]>()
  for (const node of nodes) {
    for (const { bytes } of node.copies) {
      merge(node, byBytes.get(bytes) ?? node)
      byBytes.set(bytes, node)
    }
    for (const key of meetingKeys(node.identity)) addTo(byKey, key, node)
  }

  const pairs = { same: [] as Pair<Copy>[], likely: [] as Pair<Copy>[] }
  for (const sharing of byKey.values()) {
    if (sharing.length > MAX_SHARING_A_KEY) continue
    for (let at = 1; at < sharing.length; at++)
      for (let before = 0; before < at; before++) {
        const pair = inOrder(sharing[before]!, sharing[at]!)
        const verdict = verdictOn(pair)
        if (verdict === 'same' || verdict === 'likely') pairs[verdict].push(pair)
      }
  }
  mergeAll(pairs.same)
  mergeAll(withoutDoubtful(pairs.likely))
  return [...new Set(nodes.map(({ group }) => group))].map((group) => group.flatMap((node) => node.copies))
}
