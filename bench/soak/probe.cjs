// Loaded into each node. Resident memory swings by tens of megabytes with the collector's timing; this figure does not.
if (require('node:worker_threads').isMainThread) {
  process.on('SIGUSR2', () => {
    require('node:v8').setFlagsFromString('--expose-gc')
    const collect = require('node:vm').runInNewContext('gc')
    collect()
    // Buffers are freed a moment after their owners.
    setTimeout(() => {
      collect()
      const { heapUsed, external } = process.memoryUsage()
      console.log(heapUsed + external)
    }, 500)
  })
}
