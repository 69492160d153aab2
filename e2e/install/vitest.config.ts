import { defineConfig } from 'vitest/config'

export default defineConfig({ test: { testTimeout: 600_000, env: { SHELFMATE_LOCAL_ONLY: '1' } } })
