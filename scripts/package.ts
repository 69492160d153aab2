import { ensureFreshBuild } from './fresh-build.ts'
import { runTool } from './project.ts'

await ensureFreshBuild()
if (!(await runTool('electron-builder', process.argv.slice(2)))) process.exitCode = 1
