import { setImmediate as nextTurn } from 'node:timers/promises'
import { encode } from 'cborg'
import { LRUCache } from 'lru-cache'
import { isSignedBy, peerIdOfKey, signFor, type Circle } from '../../network/index.ts'
import { fromHex, toHex } from '../../lib/hex.ts'
import { inBatches } from '../../lib/batches.ts'
import type { Card, ItemName, UnsignedCard, UnsignedName } from './card.ts'
import { MAX_CARDS } from './card-set.ts'
import { packTags } from '../messages.ts'
import type { Keyring } from '../environment.ts'

const CHECKS_PER_TURN = 16

function bodyOf(statement: UnsignedCard | UnsignedName): Uint8Array {
  if ('tags' in statement) return encode(['card', statement.version, statement.day, packTags(statement.tags)])
  const { kind, id, size, name, work } = statement.item
  const ofWork = work ? [work.kind, work.title, work.creator, work.year, work.genres, work.only ?? null] : []
  return encode(['label', kind, fromHex(id), size, name, ...ofWork])
}

/** Signs and checks with the peer keys of one circle. What is signed there is worthless in any other. */
export function createKeyring(circle: Pick<Circle, 'id' | 'privateKey'>): Keyring {
  const peerIds = new LRUCache<string, string>({
    max: 2 * MAX_CARDS,
    memoMethod: (signer) => peerIdOfKey(fromHex(signer)),
  })
  const isValid = (statement: Card | ItemName): boolean =>
    isSignedBy(fromHex(statement.signer), circle.id, 'card', {
      body: bodyOf(statement),
      signature: statement.signature,
    })
  return {
    signer: toHex(circle.privateKey.publicKey.raw),
    sign: (statement) => signFor(circle, 'card', bodyOf(statement)),
    async verified(statements) {
      const passed: typeof statements = []
      for (const batch of inBatches(statements, CHECKS_PER_TURN)) {
        passed.push(...batch.filter(isValid))
        if (batch.length === CHECKS_PER_TURN) await nextTurn()
      }
      return passed
    },
    peerIdOf: (signer) => peerIds.memo(signer),
  }
}
