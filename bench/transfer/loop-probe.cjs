// Loaded into each node. One signal starts it timing the event loop, and the next prints the 99th percentile in ms.
if (require('node:worker_threads').isMainThread) {
  const RESOLUTION_MS = 5
  const delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: RESOLUTION_MS })
  process.on('SIGUSR2', () => {
    if (delays.enable()) return delays.reset()
    delays.disable()
    console.log(Math.round(delays.percentile(99) / 1e6 - RESOLUTION_MS))
  })
}
