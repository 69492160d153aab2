import type { PiecePull, PieceRequest } from './fetch.ts'

/** A peer whose speed is not known yet is tried on a piece that would otherwise take this long. */
const OVERDUE_SECONDS = 1
const MIN_GAIN_SECONDS = 0.1

function isReadNow({ fetch, piece }: PieceRequest): boolean {
  return fetch.readers !== undefined && [...fetch.readers.values()].includes(piece)
}

/**
 * Asks `pull` for pieces that slower peers have not sent yet, so that none of them holds up the finish or a player.
 * A peer that has other work only helps with what a player waits for.
 */
export function duplicateSlowRequests(
  pull: PiecePull,
  others: Iterable<PiecePull | undefined>,
  hasOtherWork: boolean,
): void {
  for (const slow of others) {
    if (!slow || slow === pull) continue
    const theirs = slow.secondsToFinish()
    // From the back: that is what the slow peer would send last.
    for (let index = slow.requests.length - 1; index >= 0 && (hasOtherWork || pull.hasRoom); index--) {
      const request = slow.requests[index] as PieceRequest
      const { fetch, piece, length } = request
      if (request.isDuplicated || (hasOtherWork && !isReadNow(request))) continue
      if (!fetch.picker.isOnItsWay(piece) || !fetch.picker.isHeldBy(pull.peerId, piece)) continue
      if (pull.requests.some((own) => own.fetch === fetch && own.piece === piece)) continue
      const isFaster = 2 * pull.secondsToFinish(length) + MIN_GAIN_SECONDS < theirs
      if (!isFaster && !(pull.requests.length === 0 && theirs > OVERDUE_SECONDS)) break
      request.isDuplicated = true
      pull.request(fetch.requestOf(piece))
    }
  }
}
