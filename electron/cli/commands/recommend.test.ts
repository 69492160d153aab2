import { afterAll, expect, test } from 'vitest'
import { Sandbox } from '../testing/processes.ts'

const box = new Sandbox()
afterAll(() => box.close())

test('the commands explain, hide, forget and keep apart', async () => {
  const [taker, reader] = [box.profile('taker'), box.profile('reader')]
  const [node] = await Promise.all([taker.serve(), reader.serve()])
  await reader.json('join', (await taker.json('invite')).invite)
  box.write({ 'song.txt': 'song', 'film.txt': 'film' })
  const [song, film] = await Promise.all([reader.json('share', 'song.txt'), reader.json('share', 'film.txt')])
  await Promise.all([taker.json('get', song.link), taker.json('get', film.link)])
  await reader.json('unshare', 'film.txt')

  expect((await reader.run('recommend')).stdout).toMatch(
    /^film .*\n {2}One member, .*, downloaded this and has your “song”\n/,
  )
  expect(await reader.json('taken-with', song.link)).toMatchObject([{ id: film.id, together: 1 }])
  await reader.json('dismiss', film.link)
  expect(await reader.json('recommend')).toEqual([])
  await reader.json('dismiss', '--undo', film.link)

  await reader.json('dismiss-genre', 'Easy', 'listening')
  expect(await reader.json('watch', 'minutes')).toMatchObject([{ query: 'minutes', unread: 0 }])
  box.write({ 'minutes.zip': 'minutes' })
  const minutes = await taker.json('share', 'minutes.zip')
  expect((await reader.json('news', '--mark-read'))[0]).toMatchObject({
    kind: 'file',
    name: 'minutes.zip',
    link: minutes.link,
    url: null,
    isUnread: true,
  })
  expect((await reader.run('news')).stdout).toMatch(/^ {2}You were waiting for “minutes”/)
  expect(await reader.json('watch', '--undo', 'minutes')).toEqual([])

  await taker.json('forget', song.link)
  expect(await taker.json('history')).toContainEqual(
    expect.objectContaining({ id: song.id, state: 'removed' }),
  )
  expect(await taker.json('card', '--window', '7', '--ranker', 'eq24')).toMatchObject({
    items: [{ id: film.id }],
    windowDays: 7,
    ranker: 'eq24',
    shareHistory: true,
  })

  await node.stop()
  expect(await reader.json('recommend', '--later')).toMatchObject([{ id: film.id, available: false }])
  expect((await reader.run('recommend')).stdout).toContain('Nobody who has it is online')
})
