/** The IPC channels between the preload and the main process. */
export const channels = {
  pickPaths: 'shelfmate:pick-paths',
  showInFolder: 'shelfmate:show-in-folder',
  openInPlayer: 'shelfmate:open-in-player',
  preferences: 'shelfmate:preferences',
  setPreference: 'shelfmate:set-preference',
  /** The page takes the links that wait for it. */
  takeLinks: 'shelfmate:take-links',
  /** The main process says that there are some. */
  linksWaiting: 'shelfmate:links-waiting',
  /** A menu or a notification opens a screen. */
  goTo: 'shelfmate:go-to',
} as const
