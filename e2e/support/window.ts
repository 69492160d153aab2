import type { Locator, Page } from '@playwright/test'

/** What differs between the desktop app and a browser in front of a headless node. */
export interface AppWindow {
  /** On the desktop, a new page after each start. */
  readonly page: Page
  stop(): Promise<void>
  start(): Promise<void>
  /** Presses a button that opens a folder picker, and picks `path` in it. */
  pickFolder(button: Locator, path: string): Promise<void>
  close(): Promise<void>
}

export type Watch = (page: Page) => Promise<void>
