/** The app ends with this after a dialog has told the user why. Any other failure is Electron's own. */
export const EXPLAINED_FAILURE = 70
