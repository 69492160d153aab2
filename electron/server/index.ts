import { createEngine, type Engine, type EngineOptions } from '../engine/index.ts'
import { ensureToken, LOOPBACK, readAddress, writeAddress } from './access.ts'
import { createApp, portOf } from './app.ts'
import { demoOnly, demoOnRequest } from './demo-slot.ts'
import { Listeners } from './events.ts'
import { listen } from './listen.ts'
import { tuneRuntime } from './runtime.ts'

export interface ServerOptions {
  /** Left out or 0: the port of the last run if it is free, else any. */
  readonly uiPort?: number
  /** The built UI. */
  readonly rendererDir: string
  readonly version: string
}

export type HostOptions = EngineOptions & ServerOptions

/** An engine and the loopback server in front of it. */
export interface Host {
  readonly engine: Engine
  readonly profileDir: string
  readonly origin: string
  /** A new URL that logs one browser in, once. */
  loginUrl(): string
  /** Cuts calls that are under way, then stops the engine. Safe to call twice. */
  stop(): Promise<void>
}

interface Served {
  readonly engine: Engine
  readonly profileDir: string
  readonly isDemo: boolean
  readonly stop: () => Promise<void>
}

async function serve(served: Served, { uiPort, rendererDir, version }: ServerOptions): Promise<Host> {
  const { engine, profileDir } = served
  // Undone last first, and all of it even when a step fails: the engine must always release the profile.
  const undoSteps = [served.stop]
  const undo = async (): Promise<void> => {
    try {
      await undoSteps.pop()?.()
    } finally {
      if (undoSteps.length > 0) await undo()
    }
  }

  try {
    const token = ensureToken(profileDir)
    const listeners = new Listeners(token)
    const tell = listeners.tell.bind(listeners)
    const demo = served.isDemo ? demoOnly(engine, tell) : demoOnRequest(tell)
    if (!served.isDemo) {
      engine.onChange((changed) => tell({ demo: false, changed }))
      undoSteps.push(() => demo.stop())
    }

    const parts = { engine, demo, listeners, token, profileDir, rendererDir, version }
    const { server, loginUrl } = await createApp(parts)
    undoSteps.push(() => server.close())
    await listen(server, uiPort, readAddress(profileDir)?.port)

    const port = portOf(server)
    writeAddress(profileDir, { port, running: true })
    undoSteps.push(async () => writeAddress(profileDir, { port, running: false }))

    let stopping: Promise<void> | undefined
    const origin = `http://${LOOPBACK}:${port}`
    return { engine, profileDir, origin, loginUrl, stop: () => (stopping ??= undo()) }
  } catch (error) {
    await undo()
    throw error
  }
}

export async function startHost(options: HostOptions): Promise<Host> {
  const { profileDir, downloadsDir, port, localOnly } = options
  tuneRuntime()
  // The engine comes first: it holds the profile's lock, so a second process never touches the token or address.
  const engine = await createEngine({ profileDir, downloadsDir, port, localOnly })
  return serve({ engine, profileDir, isDemo: false, stop: () => engine.stop() }, options)
}

/** Serves the demo alone. No real profile is opened. */
export async function startDemoHost(options: ServerOptions): Promise<Host> {
  const { startDemo } = await import('../demo/index.ts')
  return serve({ ...(await startDemo()), isDemo: true }, options)
}
