import { join } from 'node:path'
import Database from 'better-sqlite3'
import type { Peer } from '../../testing/engines.ts'

/** Restarts a peer, running or not, at an address that nobody remembers. */
export async function moveToAnotherPort(peer: Peer) {
  await peer.stop()
  new Database(join(peer.profileDir, 'shelfmate.db')).exec('UPDATE circles SET port = 0').close()
  await peer.start()
}

/** Like a peer behind a router: it can dial, and cannot be dialled. */
export async function stopListening({ circle }: Peer) {
  const { transportManager } = circle.components
  await transportManager.unlisten(transportManager.getAddrs())
  circle.ownAddresses.refresh()
  circle.wires.cut()
}
