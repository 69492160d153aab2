import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join, resolve } from 'node:path'
import { downloadElectronBinary, findElectronBinary, findElectronPackage, hasDisplay } from './binary.ts'

export type DesktopOutcome = { ran: true; exitCode: number } | { ran: false; why: string }

export async function launchDesktop({
  profileDir,
  link,
}: {
  profileDir: string
  link?: string
}): Promise<DesktopOutcome> {
  const appDir = join(import.meta.dirname, '../..')
  if (!hasDisplay()) return { ran: false, why: 'there is no display' }
  const packageDir = findElectronPackage(appDir)
  if (packageDir === undefined) return { ran: false, why: 'Electron is not installed' }
  const binary = findElectronBinary(packageDir) ?? (await downloadElectronBinary(packageDir))
  if (binary === undefined) return { ran: false, why: 'Electron could not be downloaded' }
  const app = spawn(
    binary,
    [appDir, `--profile=${resolve(profileDir)}`, ...(link === undefined ? [] : [link])],
    { stdio: 'inherit' },
  )
  const [status] = await once(app, 'exit')
  return { ran: true, exitCode: typeof status === 'number' ? status : 1 }
}
