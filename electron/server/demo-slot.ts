import { routes, type ChangeNotice, type HostInfo } from '../../shared/api/host.ts'
import { UserError } from '../../shared/errors.ts'
import type { Demo } from '../demo/index.ts'
import type { Engine } from '../engine/index.ts'
import { rpcRoute, type RpcRoute } from './rpc.ts'

/** The server's view of the demo. */
export interface DemoSlot {
  readonly state: HostInfo['demo']
  /** Answers `routes.demoApi` while there is a demo. */
  readonly route: RpcRoute | undefined
  readonly engine: Engine | undefined
  start(): Promise<void>
  stop(): Promise<void>
}

type Tell = (notice: ChangeNotice) => void

function expose(engine: Engine, tell: Tell): RpcRoute {
  engine.onChange((changed) => tell({ demo: true, changed }))
  return rpcRoute(routes.demoApi, engine.router)
}

/** A demo that comes and goes beside a real profile. */
export function demoOnRequest(tell: Tell): DemoSlot {
  let running: { demo: Demo; route: RpcRoute } | undefined
  // Steps take turns, so that a double click or a second window never starts two demos.
  let lastStep = Promise.resolve()
  const inTurn = (step: () => Promise<void>): Promise<void> => (lastStep = lastStep.then(step, step))

  return {
    get state(): HostInfo['demo'] {
      return running ? 'running' : 'off'
    },
    get route(): RpcRoute | undefined {
      return running?.route
    },
    get engine(): Engine | undefined {
      return running?.demo.engine
    },
    start: () =>
      inTurn(async () => {
        if (running) return
        const { startDemo } = await import('../demo/index.ts')
        const demo = await startDemo()
        running = { demo, route: expose(demo.engine, tell) }
      }),
    stop: () =>
      inTurn(async () => {
        const demo = running?.demo
        running = undefined
        await demo?.stop()
      }),
  }
}

/** For a process that is nothing but a demo. */
export function demoOnly(engine: Engine, tell: Tell): DemoSlot {
  return {
    state: 'only',
    engine,
    route: expose(engine, tell),
    start: () => Promise.resolve(),
    stop: () => Promise.reject(new UserError('To end this demo, press Ctrl+C where you started it.')),
  }
}
