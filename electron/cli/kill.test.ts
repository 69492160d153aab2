import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { digestsIn, digestsOf, MIB, noise } from '../engine/testing/content.ts'
import { clientsFor } from './client.ts'
import { Sandbox } from './testing/processes.ts'

const KILLS = 50

function folderOf(round: number) {
  const sizes = [0, 3 * MIB + 1, 9 * MIB, ...Array.from({ length: 150 }, (_, n) => 1 + n * 400)]
  return Object.fromEntries(sizes.map((size, n) => [`${n % 7}/${n}.bin`, noise(size, `${round} ${n}`)]))
}

test(
  `either side is killed at ${KILLS} moments, and every download ends in identical bytes`,
  { timeout: 400_000 },
  async () => {
    const box = new Sandbox()
    onTestFinished(() => box.close())
    const names = ['owner', 'taker'] as const
    const nodes = { owner: await box.profile('owner').serve(), taker: await box.profile('taker').serve() }
    const [owner, taker] = [clientsFor(box.path('owner')).api, clientsFor(box.path('taker')).api]
    await taker.circles.join(await owner.circles.invite({}))
    await owner.settings.update({ upLimit: 20_000 })
    const dice = noise(2 * KILLS, 'dice')

    for (let round = 0, kills = 0; kills < KILLS; round++) {
      const files = folderOf(round)
      const [wanted, saved] = [digestsOf(files), box.path('taker-downloads', `Round ${round}`)]
      box.write(
        Object.fromEntries(
          Object.entries(files).map(([path, content]) => [`Round ${round}/${path}`, content]),
        ),
      )
      const { link } = await owner.shelf.indexed(
        await owner.shelf.share({ path: box.path(`Round ${round}`) }),
      )
      const { number } = await taker.downloads.add({ link })
      const state = async () => (await taker.downloads.get({ number })).state

      for (; kills < KILLS; kills++) {
        await expect.poll(state).toBeOneOf(['downloading', 'done'])
        if ((await state()) === 'done') break
        await sleep((dice[2 * kills] as number) * 2)
        const victim = names[(dice[2 * kills + 1] as number) % 2] ?? 'owner'
        await nodes[victim].stop('SIGKILL')
        // What has a real name is whole, at every moment.
        const visible =
          victim === 'taker' && existsSync(saved)
            ? Object.entries(digestsIn(saved)).filter(([path]) => !path.endsWith('.part'))
            : []
        expect(wanted).toMatchObject(Object.fromEntries(visible))
        nodes[victim] = await box.profile(victim).serve()
      }
      expect(await taker.downloads.finished({ number })).toMatchObject({ path: saved, filesDone: 153 })
      expect(digestsIn(saved)).toEqual(wanted)
      expect(
        (await taker.shelf.browse({})).rows.filter(({ name }) => name === `Round ${round}`),
      ).toMatchObject([{ files: 153 }])
    }
  },
)
