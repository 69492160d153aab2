import type { Page } from '../../../../shared/api/common.ts'
import type { UnreadableFile } from '../../../../shared/api/descriptions.ts'
import { openForReading } from '../../store/in-worker.ts'
import { connect, type Files } from './connection.ts'
import type { ContentId } from './schema.ts'

/** The files on a circle's shelf that could not be read, with one row for each content, the latest failure last. */
export function failures(
  query: Files & { circle: number; offset: number; limit: number },
): Page<UnreadableFile> {
  const { circle, offset, limit } = query
  const placeOf = openForReading(query.profile).prepare<unknown[], Omit<UnreadableFile, 'reason'>>(
    'SELECT path, disk_path AS localPath FROM shelved WHERE id = +? AND +size = ? AND +circle = ?',
  )
  const failed = connect(query).prepare<[], ContentId & { reason: string }>(
    'SELECT id, size, failure AS reason FROM descriptions WHERE failure IS NOT NULL ORDER BY number',
  )
  const rows: UnreadableFile[] = []
  let total = 0
  for (const { id, size, reason } of failed.iterate()) {
    const place = placeOf.get(id, size, circle)
    if (place && total++ >= offset && rows.length < limit) rows.push({ ...place, reason })
  }
  return { rows, total }
}
