import { findElectronBinary, findElectronPackage, hasDisplay } from '../electron/desktop/binary.ts'
import { messageOf } from '../shared/errors.ts'
import { ensureChromium } from './lib/chromium.ts'
import { ensureFreshBuild } from './lib/fresh-build.ts'
import { root, runTool } from './lib/project.ts'
import { SLOW_TESTS } from './lib/slow-tests.ts'

function canRunElectron(): boolean {
  const packageDir = findElectronPackage(root)
  return packageDir !== undefined && findElectronBinary(packageDir) !== undefined && hasDisplay()
}

process.env.SHELFMATE_LOCAL_ONLY = '1'
await ensureFreshBuild()
try {
  process.env.SHELFMATE_CHROMIUM = await ensureChromium()
} catch (error) {
  console.error(messageOf(error))
  process.exit(1)
}

const projects = canRunElectron() ? ['browser', 'electron'] : ['browser']
const results = {
  vitest: await runTool('vitest', ['run', ...SLOW_TESTS.map((path) => `--exclude=${path}`)]),
  Playwright: await runTool('@playwright/test', ['test', ...projects.map((name) => `--project=${name}`)]),
}
if (!projects.includes('electron')) {
  console.log('The UI was tested in Chromium alone. Electron needs a display and `npx install-electron`.')
}
for (const [runner, passed] of Object.entries(results)) {
  if (passed) continue
  console.error(`Failed: ${runner}`)
  process.exitCode = 1
}
