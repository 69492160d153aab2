import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{electron,shared,renderer,scripts,bench}/**/*.test.ts'],
    // Tests start many processes and threads from source, and the cache saves each from parsing it again.
    env: {
      SHELFMATE_LOCAL_ONLY: '1',
      NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node'),
    },
    globalSetup: 'scripts/build-for-tests.ts',
    // Much of a test is waiting for a peer, so two at once keep even two cores busy.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 }, requireAssertions: true },
  },
})
