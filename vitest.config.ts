import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{electron,shared,renderer,scripts,bench}/**/*.test.ts'],
    env: { SHELFMATE_LOCAL_ONLY: '1' },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 }, requireAssertions: true },
  },
})
