import { setFlagsFromString } from 'node:v8'

/** Settings of the whole process, for one that runs an engine. */
export function tuneRuntime(): void {
  // Otherwise every 64 MB of network buffers forces a full collection, which costs a transfer half its speed.
  setFlagsFromString('--external-memory-accounted-in-global-limit')
}
