import { songOf } from '../../content/testing/song.ts'
import type { Files, Peer } from '../../testing/engines.ts'

/** Albums given as `Artist/Title/Genre`, in one member's own bytes. */
export function albums(rip: string, ...names: string[]): Files {
  const tracks = names.flatMap((name) => {
    const [artist, album, genre = 'Jazz'] = name.split('/')
    return [1, 2, 3].map((track) => {
      const song = songOf({ title: `${album} part ${track}`, artist, album, genre, track }, { seconds: 0.1 })
      return [`${artist}/${album}/${track}.mp3`, Buffer.concat([song, Buffer.from(rip)])]
    })
  })
  return Object.fromEntries(tracks)
}

/** The link of a work in the peer's library. */
export async function linkOf(peer: Peer, title: string) {
  return (await peer.api.library.works({})).rows.find((work) => work.title === title)!.link
}

/** Each suggestion's reason by its title, best first, once the peer knows all that the others have. */
export async function reasons(peer: Peer, ...others: Peer[]) {
  for (const other of others) await other.catchUp().then(() => other.api.recommend.refresh({}))
  await peer.catchUp(...others)
  await peer.api.recommend.refresh({})
  const offers = await peer.api.recommend.list({})
  return Object.fromEntries(offers.map(({ title, why }) => [title, why]))
}
