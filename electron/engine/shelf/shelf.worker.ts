import { codeOf } from '../../../shared/errors.ts'
import { lockRetry, SHORT_PATIENCE_MS, type Retry } from '../lib/files/file-locks.ts'
import { reasonOf } from '../lib/files/user-fs.ts'
import { HASH_BYTES, hashPiece, PIECE_BYTES, pieceLength } from '../lib/merkle.ts'
import { BY_DESIGN, placeholdersAmong } from './scan/never-shared.ts'
import { FileChangedError, readFully, readingUnchanged, type Stamp } from '../lib/files/stamp.ts'

export { readFolders } from './scan/folder-reader.ts'
export { rootOfLayer } from '../lib/merkle.ts'

/** A run of whole pieces of one file. */
export interface Span extends Omit<Stamp, 'inode'> {
  readonly path: string
  readonly size: number
  readonly firstPiece: number
  readonly pieces: number
}

export interface HashFailure {
  readonly reason: string
  /** The file changed or went away, so its folder needs another look. */
  readonly isUnstable: boolean
}

const buffer = Buffer.allocUnsafeSlow(PIECE_BYTES)

async function hashSpan(span: Span, retry: Retry): Promise<Uint8Array | HashFailure> {
  const hashes = new Uint8Array(span.pieces * HASH_BYTES)
  try {
    await retry(() =>
      readingUnchanged(span.path, span, (fd) => {
        for (let index = 0; index < span.pieces; index++) {
          const piece = span.firstPiece + index
          const data = buffer.subarray(0, pieceLength(span.size, piece))
          if (!readFully(fd, data, piece * PIECE_BYTES))
            throw new FileChangedError('it is still being written')
          hashes.set(hashPiece(data, span.size), index * HASH_BYTES)
        }
      }),
    )
    return hashes
  } catch (error) {
    return {
      reason: reasonOf(error),
      isUnstable: error instanceof FileChangedError || codeOf(error) === 'ENOENT',
    }
  }
}

export function hashSpans(spans: Span[]): Promise<(Uint8Array | HashFailure)[]> {
  // A file that is shared by itself, or that was moved online since its folder was read.
  const online = placeholdersAmong(spans.map(({ path }) => path))
  const retry = lockRetry(SHORT_PATIENCE_MS)
  return Promise.all(
    spans.map(async (span) =>
      online.has(span.path) ? { reason: BY_DESIGN.placeholder, isUnstable: false } : hashSpan(span, retry),
    ),
  )
}
