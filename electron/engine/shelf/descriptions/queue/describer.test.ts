import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { stampOf } from '../../../lib/files/stamp.ts'
import { scratch } from '../../../testing/engines.ts'
import { Describer, LIMITS } from './describer.ts'
import { Pacing } from './pacing.ts'

/** Asks again for whatever has no outcome yet, as the queue does. */
async function outcomesOf(names: string[], limits = LIMITS) {
  const [folder, marks] = [scratch(), scratch()]
  const describer = new Describer(marks, limits, new URL('../testing/faulty-reader.ts', import.meta.url).href)
  onTestFinished(() => describer.close())
  let files = names.map((name) => {
    const path = join(folder, name)
    writeFileSync(path, name)
    const stamp = stampOf(statSync(path))
    if (name === 'edited') writeFileSync(path, 'Other bytes')
    return { id: new Uint8Array(32), size: name.length, name, disk_path: path, ...stamp }
  })
  const found: Record<string, unknown> = {}
  while (files.length > 0) {
    const outcomes = await describer.describe(files, new AbortController().signal)
    for (const [{ name }, outcome] of outcomes)
      found[name] = outcome && (outcome.failure ?? outcome.details?.title)
    files = files.filter((file) => !outcomes.has(file))
  }
  expect(readdirSync(marks)).toEqual([])
  return found
}

test('a bad file costs one failure and spares its batch, and one that cannot be opened as hashed costs none', async () => {
  const names = ['first', 'damaged', 'exits', 'unplugged', 'edited', 'huge', 'last']
  expect(await outcomesOf(names, { ...LIMITS, bytes: 2 ** 27 })).toEqual({
    first: 'first',
    damaged: 'it is damaged',
    exits: 'the reader crashed on it',
    unplugged: null,
    edited: null,
    huge: expect.stringContaining('memory'),
    last: 'last',
  })
})

test('a file that is never finished is given up', async () => {
  expect(await outcomesOf(['endless'], { ...LIMITS, seconds: 0.2 })).toEqual({
    endless: expect.stringContaining('more than a minute'),
  })
})

test('during other work a backlog waits and then gets a tenth of one thread, and a new file goes at once', () => {
  const pacing = new Pacing()
  pacing.observe(false, 0)
  expect(pacing.allows('backlog', 2, 0)).toBe(true)

  pacing.observe(true, 1000)
  expect([pacing.allows('backlog', 0, 5999), pacing.allows('fresh', 0, 1000)]).toEqual([false, true])
  expect([pacing.allows('backlog', 0, 6000), pacing.allows('backlog', 1, 6000)]).toEqual([true, false])
  pacing.worked('backlog', 6000, 6300)
  pacing.observe(true, 6300)
  expect([9299, 9300].map((now) => pacing.allows('backlog', 0, now))).toEqual([false, true])
  expect(pacing.allows('fresh', 0, 6300)).toBe(true)

  pacing.observe(false, 6400)
  expect(pacing.allows('backlog', 1, 6400)).toBe(true)
})
