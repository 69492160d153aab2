import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { clientsFor } from './client.ts'
import { checkSettled, checkWhole, Model } from './testing/follow-model.ts'
import { Sandbox } from './testing/processes.ts'

const ROUNDS = 5

test.for([
  [1, true],
  [2, false],
] as const)(
  'seed %i, mirroring %s: it settles on the owner’s files and the follower’s own, through kills and a third member',
  { timeout: 200_000 },
  async ([seed, mirrors]) => {
    const box = new Sandbox()
    onTestFinished(() => box.close())
    const names = ['owner', 'server', 'follower'] as const
    const nodes = Object.fromEntries(
      await Promise.all(names.map(async (name) => [name, await box.profile(name).serve()])),
    )
    const [owner, server, follower] = names.map((name) => clientsFor(box.path(name)).api)
    for (const member of [owner!, follower!]) await member.circles.join(await server!.circles.invite({}))
    const model = new Model(seed, box.path('Club'))
    for (let file = 0; file < 25; file++) model.add()
    const { link } = await owner!.shelf.indexed(await owner!.shelf.share({ path: model.source }))
    await box.profile('server').json('follow', '--everything')
    model.copy = (
      await box
        .profile('follower')
        .json<{ path: string }>('follow', link, mirrors ? '--mirror' : '--no-mirror')
    ).path
    checkSettled(model, mirrors)

    async function settle(api = follower!) {
      await expect
        .poll(async () => (await api.circles.peers({})).filter(({ online }) => online).length)
        .toBe(Object.keys(nodes).length - 1)
      const [follow] = await api.follows.list({})
      await api.follows.settled(follow!).catch(() => {})
      await api.follows.accept(follow!)
      await api.follows.settled(follow!)
    }
    async function kill(name: string) {
      await nodes[name].stop('SIGKILL')
      delete nodes[name]
    }
    const start = async (name: string) => void (nodes[name] = await box.profile(name).serve())
    /** The hidden folder's `incoming` is there only while an update writes. */
    async function untilWriting() {
      for (let ms = 0; ms < 1500 && !existsSync(join(model.copy, '.shelfmate-follow/incoming')); ms++)
        await sleep(1)
      await sleep(model.random() ** 2 * 60)
    }

    for (let round = 0; round < ROUNDS; round++) {
      const isApart = round % 3 === 2
      for (let act = 0; act < 2; act++) model.followerActs()
      if (isApart) await kill('follower')
      for (let act = 0; act < 7; act++) model.ownerActs()
      await owner!.shelf.rescan({})
      if (isApart) {
        await settle(server)
        await kill('owner')
        await start('follower')
      } else {
        await untilWriting()
        const victim = round === 1 ? model.pick(['owner', 'server']) : 'follower'
        await kill(victim)
        if (victim === 'follower') checkWhole(model)
        await start(victim)
      }
      await settle()
      checkSettled(model, mirrors)
      if (isApart) await start('owner')
    }
    expect(await box.profile('follower').json('following')).toMatchObject([
      { path: model.copy, state: 'current' },
    ])
    await box.profile('follower').json('unfollow', link)
    expect(await follower!.follows.list({})).toEqual([])
    expect(readdirSync(join(model.copy, '.shelfmate-follow'))).toEqual(['versions'])
  },
)
