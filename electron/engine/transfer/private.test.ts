import { appendFileSync, cpSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { digest, digestsIn, digestsOf } from '../testing/content.ts'
import { circleOf, writeFiles, type Peer } from '../testing/engines.ts'
import { Probe } from '../testing/probe.ts'

/** A user with downloads from a first circle, who shares the home folder with a second. */
async function userOfTwoCircles() {
  const [friend, user] = await circleOf('friend', 'user')
  const [colleague] = await circleOf('colleague')
  await user.download((await friend.share('Party', { 'Night/photo.txt': 'a photo', 'blank.txt': '' })).link)
  const diary = await friend.share('Diary', { 'Illness/day.txt': 'a day', 'Illness/none.txt': '' })
  await user.download(diary.link, { isPrivate: true })
  await user.join(colleague)
  const { name } = await user.share('', { 'mine.txt': 'mine' })
  return { user, home: name, probe: new Probe(colleague, user) }
}

test.each<[string, (user: Peer) => void]>([
  ['renamed', ({ downloadsDir, home }) => renameSync(downloadsDir, join(home, 'Saved'))],
  ['copied', ({ downloadsDir, home }) => cpSync(downloadsDir, join(home, 'Saved'), { recursive: true })],
  [
    'edited and renamed',
    ({ downloadsDir, home }) => {
      for (const file of ['Party/Night/photo.txt', 'Diary/Illness/day.txt'])
        appendFileSync(join(downloadsDir, file), '!')
      renameSync(downloadsDir, join(home, 'Saved'))
    },
  ],
])('a download folder that is %s gives a second circle neither files nor names', async (_how, move) => {
  const { user, home, probe } = await userOfTwoCircles()
  move(user)
  await user.api.shelf.rescan({})
  const names = await probe.names('txt OR diary OR illness OR party OR night')
  names.delete('Downloads')
  expect(names).toEqual(new Set([home, 'Saved', 'mine.txt']))
  expect(await probe.serves({ id: digest('a photo'), size: 7 })).toBe(false)
})

test('another circle’s download is passed on only when it is shared by itself, and a private one never', async () => {
  const { user, home } = await userOfTwoCircles()
  renameSync(user.downloadsDir, join(user.home, 'Saved'))
  await user.share('Saved/Party')
  await expect(user.share('Saved/Diary/Illness')).rejects.toThrow('downloaded privately')
  await user.api.shelf.rescan({})
  expect(await user.shelfPaths()).toEqual(['Party/Night/photo.txt', 'Party/blank.txt', `${home}/mine.txt`])
})

test('the user’s own files stay shareable when a download has the same bytes or names', async () => {
  const [friend, user] = await circleOf('friend', 'user')
  const own = { 'Photos/licence.txt': 'common', 'Photos/empty.txt': '' }
  writeFiles(join(user.home, 'Mine'), own)
  await user.download((await friend.share('Theirs', own)).link)
  await user.api.circles.create({ name: 'Second' })
  await user.share('Mine')
  expect(await user.shelfPaths()).toContain('Mine/Photos/licence.txt')
  expect(await user.shelfPaths()).toContain('Mine/Photos/empty.txt')
})

test('what a folder has gained, taken privately, joins the open copy and stays private', async () => {
  const [owner, taker, member] = await circleOf('owner', 'taker', 'member')
  const probe = new Probe(member, taker)
  const gained = { 'secret.txt': 'secret', 'Hidden/deep.txt': 'deep' }
  const { link } = await owner.share('Book', { 'a.txt': 'a' })
  await taker.share('Downloads')
  const first = await taker.download(link)
  const book = await owner.share('Book', gained)
  const second = await taker.download(link, { isPrivate: true })
  expect(second).toMatchObject({ path: first.path, isPrivate: true })
  expect(digestsIn(first.path)).toEqual(digestsOf({ 'a.txt': 'a', ...gained }))
  await taker.api.shelf.rescan({})
  expect(await probe.names('txt OR hidden')).toEqual(new Set(['Downloads', 'Book', 'a.txt']))
  expect(await probe.serves({ id: digest('secret'), size: 6 })).toBe(false)
  expect(await taker.copyOf(book)).toMatchObject({ state: 'whole', sharing: 'private' })

  expect(await taker.download(link)).toMatchObject({ path: first.path, isPrivate: false })
  expect(await taker.shelfPaths()).toEqual(
    expect.arrayContaining(['Book/Hidden/deep.txt', 'Book/secret.txt']),
  )
  expect(await taker.copyOf(book)).toMatchObject({ state: 'whole', sharing: 'shared' })
})

test('the files of a private folder are had, and play without being published', async () => {
  const [owner, taker] = await circleOf('owner', 'taker')
  const folder = await owner.share('Notes', { 'a.txt': 'a note' })
  const { path } = await taker.download(folder.link, { isPrivate: true })
  await taker.api.downloads.clear({})
  await taker.catchUp()
  const [file] = (await taker.api.shelf.browse({ peer: owner.circle.peerId, folder: folder.id })).rows
  expect(file).toMatchObject({ have: true })
  expect(await taker.copyOf(file!)).toEqual({
    state: 'whole',
    sharing: 'private',
    localPath: join(path, 'a.txt'),
  })
  expect(await taker.api.media.open(file!)).toMatchObject({ kind: 'text' })
  expect(await taker.shelfPaths()).toEqual([])

  expect(await taker.download(folder.link)).toMatchObject({ path })
  expect(await taker.shelfPaths()).toEqual(['Notes/a.txt'])
  expect(digestsIn(taker.downloadsDir)).toEqual(digestsOf({ 'Notes/a.txt': 'a note' }))
})
