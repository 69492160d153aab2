// The files in this folder run on whatever Node the user has, at every call: so they are plain CommonJS, which
// starts fastest, and load each module only where it is needed.
const LAUNCHED = 'SHELFMATE_LAUNCHED'
/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2']

/** @param {[number, number]} oldest */
function isAtLeast([oldestMajor, oldestMinor]) {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  return major > oldestMajor || (major === oldestMajor && minor >= oldestMinor)
}

/** @param {string} node */
function relaunchWith(node) {
  const child = require('node:child_process').spawn(node, process.argv.slice(1), {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, [LAUNCHED]: '1' },
  })
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => child.kill(signal))
  child.on('error', fail)
  child.on('exit', (status, signal) => {
    if (signal === null) process.exit(status)
    process.exitCode = 1
    process.removeAllListeners(signal)
    process.kill(process.pid, signal)
  })
}

// SIGKILL cannot be forwarded, but it closes the channel.
function dieWithLauncher() {
  delete process.env[LAUNCHED]
  process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  process.channel?.unref()
}

/** @param {Error} error */
function fail(error) {
  console.error(error.message)
  process.exitCode = 1
}

/**
 * Calls `main` if this Node is new enough, and otherwise repeats the whole command on one that is.
 * @param {[number, number]} oldest the major and minor version
 * @param {() => unknown} main
 */
exports.launch = function launch(oldest, main) {
  // Flushing many small files is quick only when the flushes overlap, and each takes one of these threads.
  process.env.UV_THREADPOOL_SIZE ??= '32'
  const isRelaunch = LAUNCHED in process.env
  if (isRelaunch) dieWithLauncher()
  if (isRelaunch || isAtLeast(oldest)) main()
  else require('./cached-node.cjs').cachedNode(oldest.join('.')).then(relaunchWith, fail)
}
