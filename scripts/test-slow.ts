import { runTool } from './lib/project.ts'
import { SLOW_TESTS } from './lib/slow-tests.ts'

if (!(await runTool('vitest', ['run', ...SLOW_TESTS]))) process.exitCode = 1
