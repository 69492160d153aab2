/** These belong to the desktop shell, so a headless node has none and a backup holds none. */
export interface DesktopPreferences {
  /** Whether the app stays in the tray when its window is closed. */
  readonly keepSharing: boolean
  readonly startAtLogin: boolean
  readonly notify: boolean
  /** During downloads, on mains power. */
  readonly stayAwake: boolean
}

/** What the preload adds as `window.shelfmate`. In a browser it is absent, and every screen still works. */
export interface DesktopBridge<DroppedFile> {
  /** Resolves to no paths when the user cancels. */
  pickPaths(kind: 'folder' | 'files'): Promise<string[]>
  /** Empty when the file is not on disk. */
  pathOfFile(file: DroppedFile): string
  showInFolder(path: string): Promise<void>
  /** Has the system's player open an address from `media.open`. */
  openInPlayer(address: string, name: string): Promise<void>
  /** Reports `shelfmate://` links, those that came before the call included. Returns how to stop. */
  onLink(listener: (link: string) => void): () => void
  preferences(): Promise<DesktopPreferences>
  setPreference(name: keyof DesktopPreferences, isOn: boolean): Promise<void>
}
