import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }

export const version = manifest.version

// This module is two folders deep both as source (electron/cli) and once built (out/main).
export const rendererDir = join(import.meta.dirname, '..', '..', 'out', 'renderer')
