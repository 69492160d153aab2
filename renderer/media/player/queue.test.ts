import { expect, test } from 'vitest'
import { added, inOrder, neighbour, shuffled, without } from './queue.ts'

const queue = { entries: ['a', 'b', 'c', 'd'], current: 'c' }

test('a shuffle keeps the song that plays, has every other after it, and can be undone', () => {
  const mixed = shuffled(queue)
  expect(mixed.entries[0]).toBe('c')
  expect(mixed.entries.toSorted()).toEqual(queue.entries)
  expect(neighbour(mixed, -1)).toBeUndefined()
  expect(inOrder(shuffled(mixed))).toEqual(queue)
})

test('what is added or removed during a shuffle stays so after it', () => {
  const changed = without(added(added(shuffled(queue), ['x'], 'next'), ['y'], 'last'), 'a')
  expect(neighbour(changed, 1)).toBe('x')
  expect(inOrder(changed).entries).toEqual(['b', 'c', 'x', 'd', 'y'])
})

test('removing the song that plays moves on, or back from the last', () => {
  expect(without(queue, 'c').current).toBe('d')
  expect(without(without(queue, 'c'), 'd').current).toBe('b')
  expect(without({ entries: ['a'], current: 'a' }, 'a').current).toBeUndefined()
  expect(added({ entries: [] }, ['a', 'b'], 'next')).toMatchObject({ entries: ['a', 'b'], current: 'a' })
})
