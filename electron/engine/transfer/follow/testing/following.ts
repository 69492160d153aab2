import { mkdirSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import type { Api } from '../../../../../shared/api/contract.ts'
import { digestsIn, digestsOf } from '../../../testing/content.ts'
import { circleOf, writeFiles, type Files, type Peer } from '../../../testing/engines.ts'

export const visibleIn = (folder: string) =>
  Object.fromEntries(Object.entries(digestsIn(folder)).filter(([path]) => !path.startsWith('.shelfmate')))

export const numberedFiles = (count: number, text = 'file', folder = '') =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}${n}.txt`, `${text} ${n}`]))

export const sentBy = async (peer: Peer) =>
  (await peer.api.uploads.list({})).reduce((sum, { bytes }) => sum + bytes, 0)

export function move(root: string, from: string, to: string) {
  mkdirSync(dirname(join(root, to)), { recursive: true })
  renameSync(join(root, from), join(root, to))
}

/** An owner's folder, which a second member has followed to its first whole copy. */
export async function followed(files: Files, options: Partial<Parameters<Api['follows']['add']>[0]> = {}) {
  const [owner, follower] = await circleOf('Ann', 'follower')
  const folder = await owner.share('Club', files)
  const source = join(owner.home, 'Club')
  const { number, path } = await follower.api.follows.settled(
    await follower.api.follows.add({ link: folder.link, ...options }),
  )
  const settled = () => follower.api.follows.settled({ number })
  return {
    owner,
    follower,
    folder,
    source,
    number,
    path,
    settled,
    /** Changes the owner's folder, and returns when the follower has taken that. */
    change: async (work: Files | (() => unknown)) => {
      if (typeof work === 'function') work()
      else writeFiles(source, work)
      await owner.api.shelf.rescan({})
      return settled()
    },
    holds: (wanted: Files) => expect(visibleIn(path)).toEqual(digestsOf(wanted)),
    versions: async () => (await follower.api.follows.versions({ number })).rows,
  }
}
