import type { Page } from '@playwright/test'

const RATE = 44_100

function chunk(name: string, ...parts: Buffer[]) {
  const body = Buffer.concat(parts)
  const size = Buffer.alloc(4)
  size.writeUInt32LE(body.length)
  return Buffer.concat([Buffer.from(name), size, body, Buffer.alloc(body.length % 2)])
}

/** A silent WAV file with tags: 16 bits, one channel. */
export function song(title: string, artist: string, seconds: number) {
  const format = Buffer.from(Uint32Array.of(0x1_0001, RATE, RATE * 2, 0x10_0002).buffer)
  const tags = [chunk('INAM', Buffer.from(`${title}\0`)), chunk('IART', Buffer.from(`${artist}\0`))]
  return chunk(
    'RIFF',
    Buffer.from('WAVE'),
    chunk('fmt ', format),
    chunk('LIST', Buffer.from('INFO'), ...tags),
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
