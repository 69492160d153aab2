export type Hosts = typeof import('./index.ts')

/** Loads the server and the engine, and first sets up the whole process for running them. */
export function loadHosts(): Promise<Hosts> {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8')
  // Otherwise every 64 MB of network buffers forces a full collection, which costs a transfer half its speed.
  setFlagsFromString('--external-memory-accounted-in-global-limit')
  // Otherwise a large scan grows the space for young objects to over 100 MB.
  setFlagsFromString('--semi-space-growth-factor=1')
  // Otherwise the heap may grow to four times what is live before it is collected. At 80, a small heap has no
  // room for a download's buffers, and is collected in full several times a second.
  setFlagsFromString('--heap-growing-percent=130')
  return import('./index.ts')
}
