import type { Page } from '@playwright/test'

const RATE = 44_100

function chunk(name: string, ...parts: Buffer[]) {
  const body = Buffer.concat(parts)
  const size = Buffer.alloc(4)
  size.writeUInt32LE(body.length)
  return Buffer.concat([Buffer.from(name), size, body, Buffer.alloc(body.length % 2)])
}

/** An ID3v2.3 tag of one frame. Its own length is written seven bits to a byte. */
function coverTag(png: Uint8Array) {
  const picture = Buffer.concat([Buffer.from('\0image/png\0\x03\0'), png])
  const head = Buffer.from('APIC\0\0\0\0\0\0')
  head.writeUInt32BE(picture.length, 4)
  const length = [21, 14, 7, 0].map((shift) => ((head.length + picture.length) >> shift) & 0x7f)
  return Buffer.concat([Buffer.from('ID3\x03\0\0'), Buffer.from(length), head, picture])
}

/** A silent WAV file with tags: 16 bits, one channel. */
export function song(title: string, artist: string, seconds: number, cover?: Uint8Array) {
  const format = Buffer.from(Uint32Array.of(0x1_0001, RATE, RATE * 2, 0x10_0002).buffer)
  const tags = [chunk('INAM', Buffer.from(`${title}\0`)), chunk('IART', Buffer.from(`${artist}\0`))]
  return chunk(
    'RIFF',
    Buffer.from('WAVE'),
    chunk('fmt ', format),
    chunk('LIST', Buffer.from('INFO'), ...tags),
    ...(cover ? [chunk('id3 ', coverTag(cover))] : []),
    chunk('data', Buffer.alloc(seconds * RATE * 2)),
  )
}

/** A red PNG picture and a WebM film of it, both made by the browser's own encoders. */
export async function pictureAndFilm(page: Page) {
  const [picture, film] = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 320, height: 180 })
    const context = Object.assign(canvas.getContext('2d')!, { fillStyle: 'red' })
    const painting = setInterval(() => context.fillRect(0, 0, 320, 180), 20)
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm;codecs=vp8' })
    const parts: Blob[] = []
    await new Promise((resolve) => {
      recorder.addEventListener('dataavailable', ({ data }) => {
        if (data.size > 0 && parts.push(data) === 4) recorder.stop()
      })
      recorder.addEventListener('stop', resolve)
      recorder.start(50)
    })
    clearInterval(painting)
    const still = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve))
    return Promise.all([still!.bytes(), new Blob(parts).bytes()])
  })
  return { picture, film }
}
