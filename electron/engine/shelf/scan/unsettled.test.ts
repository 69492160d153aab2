import { afterEach, expect, test, vi } from 'vitest'
import { EarlyFiles } from './early-files.ts'
import { UnsettledFiles } from './unsettled.ts'

afterEach(() => void vi.useRealTimers())

function writing() {
  vi.useFakeTimers()
  const early = new EarlyFiles()
  const unsettled = new UnsettledFiles(early)
  const write = (size: number) => {
    const stamp = `${size}:${Date.now()}:1`
    return { parent: 1, name: 'a', disk_path: '/a', inode: 1, stamp, changed: Date.now() }
  }
  const isHashedAfter = (ms: number, file: ReturnType<typeof write>, former?: string, isEager = false) => {
    vi.advanceTimersByTime(ms)
    return unsettled.check(file, former, isEager) === undefined
  }
  return { early, write, isHashedAfter }
}

test('a new file is hashed after half a second, and its bytes wait for the rest of five', () => {
  const { early, write, isHashedAfter } = writing()
  const file = write(10)
  expect([isHashedAfter(100, file), isHashedAfter(400, file)]).toEqual([false, true])
  expect(early.msLeft(file.stamp)).toBe(4500)
  vi.advanceTimersByTime(4500)
  expect(early.isEmpty).toBe(true)
})

test('a copy that stalls for three seconds is hashed early once, and then only when it is finished', () => {
  const { write, isHashedAfter } = writing()
  const first = write(10)
  expect(isHashedAfter(500, first)).toBe(true)
  vi.advanceTimersByTime(2500)
  const second = write(20)
  expect([isHashedAfter(500, second, first.stamp, true), isHashedAfter(2500, second)]).toEqual([false, false])
  const last = write(30)
  expect([isHashedAfter(0, last), isHashedAfter(3000, last), isHashedAfter(3000, last)]).toEqual([
    false,
    false,
    true,
  ])
})

test('an empty file, which needs no holder, is not listed early', () => {
  const { write, isHashedAfter } = writing()
  const file = write(0)
  expect([isHashedAfter(500, file), isHashedAfter(4500, file)]).toEqual([false, true])
})
