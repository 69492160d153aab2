import envPaths from 'env-paths'

/** The platform's data folder. The desktop app and the command line share it. */
export function defaultProfileDir(): string {
  return envPaths('shelfmate', { suffix: '' }).data
}

export function isLocalOnly(): boolean {
  return process.env.SHELFMATE_LOCAL_ONLY === '1'
}
