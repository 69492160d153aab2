import { UserError } from '../../../../shared/errors.ts'
import { documentFormatOf } from '../../../../shared/file-types.ts'
import { parseItemLink } from '../../../../shared/links.ts'
import { extractionPool } from '../../content/index.ts'
import { reasonOf } from '../../lib/files/user-fs.ts'
import { within } from '../../lib/waiting.ts'
import type { Media } from './media.ts'

const READING_MS = 60_000

/** Turns documents, here or with a member, into the blocks that the reader shows. */
export class Readings {
  readonly #media: Media
  readonly #pool = extractionPool()

  constructor(media: Media) {
    this.#media = media
  }

  /** A `Reading` as JSON. */
  async read(link: string, signal: AbortSignal | undefined): Promise<string> {
    const { name } = parseItemLink(link).item
    const format = documentFormatOf(name)
    if (!format || format === 'pdf') throw new UserError(`"${name}" cannot be shown as text.`)
    const readFile = (path: string): Promise<string> =>
      within(READING_MS, [signal], (stop) =>
        this.#pool.run('readBlocks', { path, format }, { signal: stop }).catch((cause: unknown) => {
          signal?.throwIfAborted()
          const why = stop.aborted ? 'reading it takes more than a minute' : reasonOf(cause)
          throw new UserError(`Cannot open "${name}": ${why}.`, { cause })
        }),
      )
    return this.#media.withFile(link, readFile, signal)
  }

  close(): Promise<void> {
    return this.#pool.close()
  }
}
