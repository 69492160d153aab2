import { ensureFreshBuild } from './fresh-build.ts'

await ensureFreshBuild()
