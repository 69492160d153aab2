import { pick, seededRandom } from '../random.ts'

export const SAMPLE_RATE = 11_025
/** Semitones of a pentatonic scale, on which any walk sounds like a melody. */
const SCALE = [0, 2, 4, 7, 9, 12, 14, 16]
const BASS = [-12, -15, -19, -17]

function pluck(hertz: number, count: number): Int16Array {
  return new Int16Array(count).map((_, index) => {
    const angle = (2 * Math.PI * hertz * index) / SAMPLE_RATE
    // It starts and ends at silence, or notes would click.
    const loudness = Math.min(1, index / 60) * (1 - index / count) ** 2
    return 7000 * loudness * (Math.sin(angle) + 0.3 * Math.sin(2 * angle))
  })
}

/** The samples of a short melody over a bass line, which ends on its keynote. */
export function tune(seed: string, beatsPerMinute: number): Int16Array {
  const random = seededRandom(seed)
  const keynote = 262 * 2 ** (Math.floor(random(0, 7)) / 12)
  const eighth = Math.round((SAMPLE_RATE * 30) / beatsPerMinute)
  const end = 4 * Math.round((random(11, 22) * SAMPLE_RATE) / eighth / 4)
  const samples = new Int16Array((end + 4) * eighth)
  const notes = new Map<string, Int16Array>()
  const play = (semitones: number, start: number, eighths: number): void => {
    const key = `${semitones} ${eighths}`
    const note = notes.get(key) ?? pluck(keynote * 2 ** (semitones / 12), eighths * eighth)
    notes.set(key, note)
    for (let index = 0; index < note.length; index++) samples[start * eighth + index]! += note[index]!
  }

  for (let at = 0, step = 2; at < end; at += pick(random, [1, 1, 2])) {
    step = Math.min(SCALE.length - 1, Math.abs(step + pick(random, [-2, -1, 0, 1, 2])))
    play(SCALE[step]!, at, 2)
  }
  for (let bar = 0; bar < end / 4; bar++) play(BASS[bar % BASS.length]!, bar * 4, 4)
  play(0, end, 4)
  return samples
}
