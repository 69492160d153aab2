import { expect, test } from 'vitest'
import { circleOf } from '../../testing/engines.ts'

test('a change reaches a member unasked, and so does its withdrawal', async () => {
  const [owner, member] = await circleOf('owner', 'member')
  const listing = (item) => member.parts.catalog.in(member.circle).listing(item)
  const folder = await owner.share('Maps', { 'Coast/harbour.txt': 'harbour', 'hills.txt': 'hills' })
  const [harbour, hills] = [await owner.file('harbour.txt'), await owner.file('hills.txt')]
  await expect.poll(() => listing(harbour)).toEqual([owner.circle.peerId])
  await owner.api.settings.update({ excluded: ['Coast'] })
  await expect.poll(() => listing(harbour)).toEqual([])
  expect(listing(hills)).toEqual([owner.circle.peerId])
  await owner.api.shelf.unshare({ path: `${owner.home}/Maps` })
  await expect.poll(() => [...listing(folder), ...listing(hills)]).toEqual([])
})
