/** What the preload adds as `window.shelfmate`. In a browser it is absent, and every screen still works. */
export interface DesktopBridge<DroppedFile> {
  /** Resolves to no paths when the user cancels. */
  pickPaths(kind: 'folder' | 'files'): Promise<string[]>
  /** Empty when the file is not on disk. */
  pathOfFile(file: DroppedFile): string
  showInFolder(path: string): Promise<void>
  /** Hears `shelfmate://` links, those that came before the call included. Returns how to stop. */
  onLink(listener: (link: string) => void): () => void
}
