import { seededRandom } from './random.ts'

const SAMPLE_RATE = 11_025
const HEADER_BYTES = 44
/** Semitones of a pentatonic scale, on which any walk sounds like a melody. */
const SCALE = [0, 2, 4, 7, 9, 12, 14, 16]

function wavHeader(dataBytes: number): Buffer {
  const header = Buffer.alloc(HEADER_BYTES)
  header.write('RIFF', 0)
  header.writeUInt32LE(HEADER_BYTES - 8 + dataBytes, 4)
  header.write('WAVEfmt ', 8)
  header.writeUInt32LE(16, 16) // The length of the format.
  header.writeUInt16LE(1, 20) // PCM.
  header.writeUInt16LE(1, 22) // One channel.
  header.writeUInt32LE(SAMPLE_RATE, 24)
  header.writeUInt32LE(SAMPLE_RATE * 2, 28)
  header.writeUInt16LE(2, 32) // Bytes a sample.
  header.writeUInt16LE(16, 34) // Bits a sample.
  header.write('data', 36)
  header.writeUInt32LE(dataBytes, 40)
  return header
}

function pluck(hertz: number, seconds: number): Buffer {
  const count = Math.round(seconds * SAMPLE_RATE)
  const samples = Buffer.alloc(count * 2)
  for (let index = 0; index < count; index++) {
    const angle = (2 * Math.PI * hertz * index) / SAMPLE_RATE
    // It starts and ends at silence, or notes would click.
    const loudness = Math.min(1, index / 60) * (1 - index / count) ** 2
    samples.writeInt16LE(
      Math.round(9000 * loudness * (Math.sin(angle) + 0.3 * Math.sin(2 * angle))),
      index * 2,
    )
  }
  return samples
}

/** A WAV file of a short melody that ends on its keynote. */
export function tune(seed: string, beatsPerMinute: number): Buffer {
  const random = seededRandom(seed)
  const keynote = 220 * 2 ** (Math.floor(random() * 8) / 12)
  const beat = 60 / beatsPerMinute
  let step = 2
  const notes = Array.from({ length: 16 + Math.floor(random() * 16) }, () => {
    step = Math.min(SCALE.length - 1, Math.abs(step + Math.floor(random() * 5) - 2))
    return pluck(keynote * 2 ** ((SCALE[step] ?? 0) / 12), random() < 0.3 ? beat : beat / 2)
  })
  const data = Buffer.concat([...notes, pluck(keynote, 2 * beat)])
  return Buffer.concat([wavHeader(data.length), data])
}
