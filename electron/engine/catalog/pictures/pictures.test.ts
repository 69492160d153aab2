import { readdirSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, test, vi } from 'vitest'
import { circleOf, scratch, writeFiles, type Peer } from '../../testing/engines.ts'
import { isAcceptable, pictureProtocol } from './messages.ts'
import { PictureFiles } from './picture-files.ts'

const HEIC = readFileSync(new URL('../../content/testing/red-and-blue.heic', import.meta.url))
const plain = (width, height, background = 'green') =>
  sharp({ create: { width, height, channels: 3, background } })

async function look(peer: Peer, holder: Peer, { id, size }, options = {}) {
  const wanted = [
    { id, size, holders: [holder.circle.peerId], pictureSize: 'small', isAsked: false, ...options },
  ]
  for await (const [answer] of await peer.api.pictures.get({ wanted }))
    return 'missing' in answer ? answer.missing : Buffer.from(answer.dataUrl.split(',')[1], 'base64')
}

test('a holder sends small, upright pictures with no metadata, of what is on its shelf now', async () => {
  const [holder, viewer] = await circleOf('Holder', 'Viewer')
  const secret = join(
    writeFiles(scratch(), { 'secret.png': await plain(9, 9).png().toBuffer() }),
    'secret.png',
  )
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="${secret}"/></svg>`
  await holder.share('Photos', {
    'turned.jpg': await plain(1600, 1200)
      .withMetadata({ orientation: 6 })
      .withExifMerge({ IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 0/1' } })
      .jpeg()
      .toBuffer(),
    'phone.HEIC': HEIC,
    'later.png': await plain(40, 30, 'teal').png().toBuffer(),
    'drawing.png': drawing,
    'cut.heic': HEIC.subarray(0, 200),
  })
  const [turned, phone, later] = await Promise.all(
    ['turned.jpg', 'phone.HEIC', 'later.png'].map((name) => holder.file(name)),
  )

  const small = await sharp(await look(viewer, holder, turned)).metadata()
  expect(small).toMatchObject({ format: 'jpeg', width: 330, height: 440 })
  expect([small.exif, small.xmp, small.orientation]).toEqual([undefined, undefined, undefined])
  for (const [pictureSize, width] of [
    ['small', 320],
    ['large', 1024],
  ]) {
    const { data, info } = await sharp(await look(viewer, holder, phone, { pictureSize }))
      .raw()
      .toBuffer({ resolveWithObject: true })
    const isBright = (bytes) => [...bytes].map((value) => value > 128)
    expect(info.width).toBe(width)
    expect(isBright(data.subarray(0, 3))).toEqual([true, false, false])
    expect(isBright(data.subarray(-3))).toEqual([false, false, true])
  }
  for (const name of ['drawing.png', 'cut.heic'])
    expect(await look(viewer, holder, await holder.file(name))).toBe('none')
  expect((await viewer.api.downloads.list({})).total).toBe(0)

  const large = vi.spyOn(viewer.circle, 'isLarge', 'get').mockReturnValue(true)
  expect(await look(viewer, holder, later)).toBe('unasked')
  expect(await look(viewer, holder, later, { isAsked: true })).toBeInstanceOf(Buffer)
  large.mockRestore()

  const ask = (from: Peer, to: Peer, { id, size }) =>
    from.circle.ask(to.circle.peerId, pictureProtocol, { id, size, pictureSize: 'small' })
  expect(await ask(holder, viewer, turned)).toBeNull()
  expect(await look(holder, holder, later)).toBeInstanceOf(Buffer)
  await holder.api.settings.update({ excluded: ['later.png'] })
  expect(await ask(viewer, holder, later)).toBeNull()
  await expect.poll(() => look(viewer, holder, later)).toBe('away')

  const holderId = holder.circle.peerId
  await holder.stop()
  const away = { circle: { peerId: holderId } }
  expect(await look(viewer, away, turned)).toBeInstanceOf(Buffer)
  expect(await look(viewer, away, turned, { pictureSize: 'large' })).toBe('away')
})

test('only a JPEG of the size asked for is taken from a member', async () => {
  expect(isAcceptable(await plain(440, 20).jpeg().toBuffer(), 'small')).toBe(true)
  for (const bytes of [
    plain(9000, 8).jpeg().toBuffer(),
    plain(8, 8).png().toBuffer(),
    Buffer.of(255, 216, 255),
  ])
    expect(isAcceptable(await bytes, 'small')).toBe(false)
})

test('past its bound the cache drops what was used longest ago', async () => {
  const root = scratch()
  const files = new PictureFiles(root, 250_000)
  for (const size of [1, 2, 3]) {
    await files.write('own', { id: 'a', size, pictureSize: 'small' }, new Uint8Array(100_000))
    utimesSync(join(root, 'own', `a-${size}-small`), size % 3, size % 3)
  }
  await files.trim()
  expect(readdirSync(join(root, 'own')).toSorted()).toEqual(['a-1-small', 'a-2-small'])
})
