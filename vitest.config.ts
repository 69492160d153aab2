import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'
import { SLOW_TESTS } from './scripts/lib/slow-tests.ts'

const isSlow = ({ moduleId }: TestSpecification): boolean =>
  /\/electron\/(cli|demo)\//.test(moduleId) || SLOW_TESTS.some((path) => moduleId.endsWith(path))

/** With no earlier timings Vitest starts the largest files first, and these small, slow ones would run alone at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => Number(isSlow(b)) - Number(isSlow(a)))
  }
}

export default defineConfig({
  test: {
    include: ['{electron,shared,renderer,scripts,bench}/**/*.test.ts'],
    // Tests start many processes and threads, and the cache saves each from parsing its code again.
    env: {
      SHELFMATE_LOCAL_ONLY: '1',
      NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node'),
    },
    globalSetup: 'scripts/lib/build-for-tests.ts',
    setupFiles: 'electron/engine/testing/built-workers.ts',
    // Much of a test is waiting for a peer, so it takes four at once to keep two cores busy.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    sequence: { sequencer: SlowFirst },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 }, requireAssertions: true },
  },
})
