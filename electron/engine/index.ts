import { realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { createRouterClient } from '@orpc/server'
import { stdSerializers, type Logger } from 'pino'
import type { Subject } from '../../shared/api/common.ts'
import type { Api, contract } from '../../shared/api/contract.ts'
import {
  Changes,
  isDamage,
  lockProfile,
  migrations,
  openGeneralSettings,
  openLog,
  Store,
  type Core,
} from './store/index.ts'
import { deleteCatalogues } from './catalog/index.ts'
import { canUseTls, meetingPointsFrom } from './network/index.ts'
import { withShowableErrors, type Handlers } from './lib/procedures.ts'
import { UndoStack } from './lib/undo-stack.ts'
import { wire, type Parts } from './wiring.ts'

export interface EngineOptions {
  readonly profileDir: string
  /** Replaces the stored download folder. */
  readonly downloadsDir?: string
  /** For other members to dial. Left out or 0: the port of the last run if it is free, else any. */
  readonly port?: number
  /** Listen on and dial loopback alone, with no discovery. */
  readonly localOnly: boolean
  /** For tests, which have theirs on loopback. Otherwise a local-only engine has none. */
  readonly meetingPoints?: string[]
  /** Called whenever a failure suggests that the database is damaged. */
  readonly onDamage?: () => void
}

export interface Engine {
  /** For a server to answer calls with. Its errors carry messages that can be shown. */
  readonly router: Handlers<typeof contract>
  /** The same calls, in this process. */
  readonly api: Api
  readonly parts: Parts
  readonly log: Logger
  /** Returns how to stop listening. */
  onChange(listener: (changed: Subject[]) => void): () => void
  /** Safe to call twice. */
  stop(): Promise<void>
}

/** Every failure that the engine cannot explain ends in its log, so that is the one place to notice damage. */
function noticingDamage(log: Logger, onDamage?: () => void): Logger {
  const err = (error: Error): unknown => {
    if (isDamage(error)) onDamage?.()
    return stdSerializers.err(error)
  }
  return log.child({}, { serializers: { err } })
}

/** Everything that Shelfmate does, on one profile. Many can run in one process. */
export async function createEngine(options: EngineOptions): Promise<Engine> {
  const undoSteps = new UndoStack()
  undoSteps.push(lockProfile(options.profileDir))
  try {
    const profileDir = realpathSync.native(options.profileDir)
    const store = new Store(join(profileDir, 'shelfmate.db'), migrations)
    const logFile = openLog(profileDir)
    const log = noticingDamage(logFile.log, options.onDamage)
    undoSteps.push(logFile.close, () => store.close())
    const core: Core = {
      profileDir,
      store,
      settings: openGeneralSettings(store),
      changes: new Changes(),
      log,
    }
    core.settings.on('changed', () => core.changes.notify('settings'))
    if (options.downloadsDir !== undefined)
      core.settings.update({ downloadsDir: resolve(options.downloadsDir) })

    const useTls = await canUseTls(log)
    const { localOnly } = options
    const meetingPoints =
      options.meetingPoints ?? (localOnly ? [] : meetingPointsFrom(process.env['SHELFMATE_MEETING_POINTS']))
    const { parts, handlers, services, stops } = wire(core, { localOnly, meetingPoints, useTls })
    undoSteps.push(...stops)
    await parts.shelf.whenInForce()
    await parts.circles.start(services, options.port ?? 0)
    deleteCatalogues(profileDir, (id) => parts.circles.byId(id) !== undefined)

    const router = withShowableErrors(handlers, log)
    return {
      router,
      api: createRouterClient(router),
      parts,
      log,
      onChange: (listener) => core.changes.subscribe(listener),
      stop: () => undoSteps.undo(),
    }
  } catch (error) {
    await undoSteps.undo()
    throw error
  }
}
