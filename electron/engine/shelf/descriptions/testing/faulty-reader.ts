import { describeBatch, type Batch } from '../queue/batch.ts'

const held: Buffer[] = []

/** A reading thread on which a file does what its name says, as no file is known to make the real readers do. */
export function describeFiles(batch: Batch) {
  return describeBatch(batch, async (_path, name) => {
    if (name === 'endless') for (;;);
    if (name === 'exits') process.exit(1)
    if (name === 'damaged') throw new Error('it is damaged')
    if (name === 'unplugged') throw Object.assign(new Error('i/o error'), { code: 'EIO', syscall: 'read' })
    if (name === 'huge') for (held.push(Buffer.allocUnsafe(2 ** 28)); ;);
    return { details: { title: name } }
  })
}
