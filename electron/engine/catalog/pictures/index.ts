import type { PictureAnswer, picturesContract, WantedPicture } from '../../../../shared/api/pictures.ts'
import { Lifetime } from '../../lib/lifetime.ts'
import { procedures, type Handlers } from '../../lib/procedures.ts'
import type { Circle, Circles, CircleService } from '../../network/index.ts'
import type { Shelf } from '../../shelf/index.ts'
import { cachePath, type Core } from '../../store/index.ts'
import type { CircleLists } from '../circle-lists.ts'
import { CirclePictures } from './circle-pictures.ts'
import { PictureMaker } from './maker.ts'
import { PictureFiles } from './picture-files.ts'

const TRIM_MS = 60_000
const SWEEP_MS = 3000

type Lists = Pick<CircleLists, 'run' | 'isWhole'>

/** Thumbnails and covers: made by whoever holds a file, and cached by both sides. */
export interface Pictures extends CircleService {
  readonly api: Handlers<typeof picturesContract>
  stop(): Promise<void>
}

async function* asTheyCome(
  pictures: CirclePictures,
  wanted: WantedPicture[],
  signal: AbortSignal,
): AsyncGenerator<PictureAnswer[]> {
  const ready: PictureAnswer[] = []
  let wake = (): void => {}
  const answer = async (one: WantedPicture, index: number): Promise<void> => {
    const got = await pictures.get(one, signal).catch(() => 'away' as const)
    if (typeof got === 'string') ready.push({ index, missing: got })
    else ready.push({ index, dataUrl: `data:image/jpeg;base64,${Buffer.from(got).toString('base64')}` })
    wake()
  }
  for (const [index, one] of wanted.entries()) void answer(one, index)
  for (let left = wanted.length; left > 0 && !signal.aborted;) {
    if (ready.length === 0) await new Promise<void>((resolve) => (wake = resolve))
    left -= ready.length
    yield ready.splice(0)
  }
}

/** What a member no longer shares leaves with its pictures, and so does a member. */
async function sweep(files: PictureFiles, circle: Circle, lists: Lists): Promise<void> {
  for (const peerId of await files.origins(circle.id)) {
    if (!circle.members.get(peerId) || circle.members.isBlocked(peerId))
      await files.removeAll(circle.id, peerId)
    else if (lists.isWhole(peerId))
      await files.removeSome([circle.id, peerId], (ids) => lists.run('unlisted', { peerId, ids }))
  }
}

export function createPictures(
  core: Core,
  circles: Circles,
  shelf: Shelf,
  listsOf: (circle: Circle) => Lists,
): Pictures {
  const lifetime = new Lifetime(core.log)
  const files = new PictureFiles(cachePath(core.profileDir, 'pictures'))
  const maker = new PictureMaker(files, lifetime)
  const byCircle = new WeakMap<Circle, CirclePictures>()
  lifetime.every(TRIM_MS, 'trimming pictures', async () => {
    // A restored backup may lack a circle.
    for (const circleId of await files.origins()) if (!circles.byId(circleId)) await files.removeAll(circleId)
    await files.trim()
  })
  return {
    api: {
      get: procedures.pictures.get.handler(({ input, signal }) => {
        const circle = circles.resolve(input.circle)
        const wanted = AbortSignal.any([circle.lifetime.signal, ...(signal ? [signal] : [])])
        return asTheyCome(byCircle.get(circle)!, input.wanted, wanted)
      }),
    },
    attach(circle) {
      byCircle.set(circle, new CirclePictures(circle, { shelf, files, maker }))
      const sweepSoon = circle.lifetime.coalesced(SWEEP_MS, 'sweeping pictures', () =>
        sweep(files, circle, listsOf(circle)),
      )
      circle.lifetime.onEnd(core.changes.subscribe((changed) => changed.includes('catalog') && sweepSoon()))
      for (const event of ['left', 'blocked'] as const)
        circle.on(event, (peerId) =>
          lifetime.run('removing pictures', () => files.removeAll(circle.id, peerId)),
        )
    },
    leave: (circle) => files.removeAll(circle.id),
    async stop() {
      await lifetime.end()
      await maker.close()
    },
  }
}
