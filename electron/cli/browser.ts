import { note } from './output.ts'

/** Opens the default browser, where there is a screen. The URL is asked for only then, since each works once. */
export async function openInBrowser(loginUrl: () => string | Promise<string>): Promise<void> {
  const { hasDisplay } = await import('../desktop/binary.ts')
  if (!hasDisplay()) return
  const { default: open } = await import('open')
  await open(await loginUrl()).catch(() => note('No browser could be opened. Copy the link into one.'))
}
