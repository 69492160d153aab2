/** They start many nodes, or kill and restart them many times. `npm test` leaves them to `npm run test:slow`. */
export const SLOW_TESTS = [
  'electron/cli/kill.test.ts',
  'electron/cli/follow-model.test.ts',
  'bench/recommend/replay.test.ts',
  'electron/engine/shelf/keep-back/no-leak.test.ts',
  'electron/engine/transfer/swarm/swarm.test.ts',
  'electron/engine/transfer/queue/whole.test.ts',
  'electron/engine/recommend/recommend.test.ts',
  'electron/cli/running.test.ts',
  'electron/engine/transfer/follow/circle.test.ts',
  'electron/server/upkeep/upkeep.test.ts',
]
