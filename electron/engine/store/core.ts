import type { Logger } from 'pino'
import type { Changes } from './changes.ts'
import type { SettingsStore } from './settings.ts'
import type { Store } from './store.ts'

/** What every part of one engine shares. */
export interface Core {
  /** With links resolved. */
  readonly profileDir: string
  readonly store: Store
  readonly settings: SettingsStore
  readonly changes: Changes
  readonly log: Logger
}
