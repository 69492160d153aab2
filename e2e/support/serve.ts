import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { appDir, type Home } from './home.ts'

/** Runs the built `shelfmate serve` as a process of its own. */
export async function serve(home: Home) {
  const options = ['--local-only', '--json', '--profile', home.profileDir]
  const child = spawn(process.execPath, [join(appDir, 'out/main/cli.js'), 'serve', ...options], {
    env: home.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  async function stop() {
    child.kill()
    await exited
  }
  for await (const line of createInterface(child.stdout)) {
    return { ui: (JSON.parse(line) as { ui: string }).ui, stop }
  }
  throw new Error('shelfmate serve ended before it was ready. Has "npm run build" been run?')
}
