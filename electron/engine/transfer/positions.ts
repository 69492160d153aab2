import type { contract } from '../../../shared/api/contract.ts'
import type { Position } from '../../../shared/api/media.ts'
import { fromHex } from '../lib/hex.ts'
import { procedures, type Handlers } from '../lib/procedures.ts'
import type { Circles } from '../network/index.ts'
import type { Store } from '../store/index.ts'

/** In each circle. The oldest are forgotten. */
const MAX_POSITIONS = 1000

/** Where the user stopped in each film. */
export function positionsApi(store: Store, circles: Circles): Handlers<typeof contract>['positions'] {
  return {
    list: procedures.positions.list.handler(({ input }) =>
      store.all<Position>(
        `SELECT lower(hex(id)) AS id, work, part, seconds, length FROM playback_positions
         WHERE circle = ? ORDER BY number DESC`,
        circles.resolve(input.circle).number,
      ),
    ),
    save: procedures.positions.save.handler(({ input: { id, work, part, seconds, length, ...input } }) => {
      const circle = circles.resolve(input.circle).number
      store.transaction(() => {
        // A film that is played from a folder keeps the work that the library gave it.
        store.run(
          `INSERT INTO playback_positions (circle, id, work, part, seconds, length) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET number = (SELECT max(number) + 1 FROM playback_positions),
             work = coalesce(excluded.work, work), part = iif(excluded.work IS NULL, part, excluded.part),
             seconds = excluded.seconds, length = excluded.length`,
          circle,
          fromHex(id),
          work,
          part,
          seconds,
          length,
        )
        store.run(
          `DELETE FROM playback_positions WHERE number IN
             (SELECT number FROM playback_positions WHERE circle = ? ORDER BY number DESC LIMIT -1 OFFSET ?)`,
          circle,
          MAX_POSITIONS,
        )
      })
    }),
  }
}
