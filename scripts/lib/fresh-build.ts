import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { root, runTool } from './project.ts'

const SOURCES = [
  '{electron,renderer,shared,resources}/**',
  'electron.vite.config.ts',
  'scripts/lib/{bundle-workers,pdf-assets}.ts',
  '{package,tsconfig}*.json',
]
const PARTS = ['main', 'preload', 'renderer']

/** By content, since a checkout or a copy may give a changed file any date. */
export function fingerprintOfSources(folder: string): string {
  const hash = createHash('sha256')
  for (const file of fs.globSync(SOURCES, { cwd: folder }).toSorted()) {
    const path = join(folder, file)
    if (file.endsWith('.test.ts') || !fs.statSync(path).isFile()) continue
    hash.update(`${file}\0`).update(fs.readFileSync(path)).update('\0')
  }
  return hash.digest('hex')
}

/** Makes out/ match the sources, or ends the process. A failed build leaves the last good one whole. */
export async function ensureFreshBuild(): Promise<void> {
  const out = join(root, 'out')
  const stamp = join(out, 'sources.sha256')
  const fingerprint = fingerprintOfSources(root)
  const isWhole = [stamp, ...PARTS.map((part) => join(out, part))].every(fs.existsSync)
  if (isWhole && fs.readFileSync(stamp, 'utf8') === fingerprint) return

  console.error('Building Shelfmate…')
  fs.mkdirSync(out, { recursive: true })
  const staging = fs.mkdtempSync(join(out, '.staging-'))
  const isBuilt = await runTool('electron-vite', ['build', '--logLevel', 'warn', '--outDir', staging])
  if (isBuilt) {
    fs.rmSync(stamp, { force: true })
    for (const part of PARTS) {
      fs.rmSync(join(out, part), { recursive: true, force: true })
      fs.renameSync(join(staging, part), join(out, part))
    }
    fs.writeFileSync(stamp, fingerprint)
  }
  fs.rmSync(staging, { recursive: true })
  if (!isBuilt) process.exit(1)
}
