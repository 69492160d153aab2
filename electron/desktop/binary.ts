import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const DOWNLOAD_DEADLINE_MS = 120_000

/** The folder of the npm package, which only a checkout has. Importing it would start an endless download. */
export function findElectronPackage(appDir: string): string | undefined {
  try {
    return dirname(createRequire(join(appDir, 'package.json')).resolve('electron/package.json'))
  } catch {
    return undefined
  }
}

export function findElectronBinary(packageDir: string): string | undefined {
  // The installer writes this file last.
  const record = join(packageDir, 'path.txt')
  if (!existsSync(record)) return undefined
  const binary = join(packageDir, 'dist', readFileSync(record, 'utf8'))
  return existsSync(binary) ? binary : undefined
}

export async function downloadElectronBinary(
  packageDir: string,
  deadlineMs = DOWNLOAD_DEADLINE_MS,
): Promise<string | undefined> {
  const installer = spawn(process.execPath, [join(packageDir, 'install.js')], {
    stdio: 'ignore',
    timeout: deadlineMs,
    killSignal: 'SIGKILL',
  })
  await once(installer, 'exit')
  return findElectronBinary(packageDir)
}

export function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env
  return process.platform !== 'linux' || Boolean(DISPLAY) || Boolean(WAYLAND_DISPLAY)
}
