import { expect, test, vi } from 'vitest'
import { formatItemLink, parseItemLink } from '../../../../shared/links.ts'
import { MIB, noise } from '../../testing/content.ts'
import { circleOf, scratch, type Peer } from '../../testing/engines.ts'

const questionsTo = (peer: Peer) => vi.spyOn(peer.parts.catalog.in(peer.circle).holders, 'serves')
const withoutHints = ({ link }: { link: string }) => formatItemLink({ ...parseItemLink(link), holders: [] })

test('only holders are asked, a private download asks one, and a stale catalogue strands nothing', async () => {
  const [one, two, bystander, taker] = await circleOf('one', 'two', 'bystander', 'taker')
  const files = { 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' }
  await Promise.all([one.share('Notes', files), two.share('Notes', files)])
  await taker.catchUp(one, two, bystander)
  const spies = [one, two, bystander].map(questionsTo)
  const askedFor = async (name: string, isPrivate: boolean) => {
    for (const spy of spies) spy.mockClear()
    await taker.download(withoutHints(await one.file(name)), { isPrivate })
    return spies.map((spy) => Math.min(1, spy.mock.calls.length))
  }
  expect((await askedFor('b.txt', true)).toSorted((a, b) => a - b)).toEqual([0, 0, 1])
  expect(spies[2]).not.toHaveBeenCalled()
  const gone = parseItemLink((await one.file('a.txt')).link)
  await taker.waitFor(formatItemLink({ ...gone, item: { ...gone.item, size: 2 } }), 'withdrawn', {
    isPrivate: true,
  })
  expect(spies[2]).not.toHaveBeenCalled()
  await askedFor('a.txt', false)
  expect(spies[2]).not.toHaveBeenCalled()

  vi.spyOn(taker.parts.catalog.in(taker.circle).listed, 'of').mockReturnValue([])
  await askedFor('c.txt', false)
  await expect.poll(() => spies[2]).toHaveBeenCalled()
})

test('members who download one file take pieces from each other, though no list names a partial copy', async () => {
  const [owner, early, late] = await circleOf('owner', 'early', 'late')
  await owner.share('Films', { 'film.bin': noise(24 * MIB) })
  const { link } = await owner.file('film.bin')
  await owner.api.settings.update({ upLimit: 1024 })
  await early.begin(link)
  await late.catchUp(owner, early)
  await late.api.downloads.add({ link, to: scratch() })
  await expect
    .poll(() => early.api.uploads.list({}))
    .toMatchObject([{ peerName: 'late', files: [{ name: 'film.bin' }] }])
})
