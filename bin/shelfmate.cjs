#!/usr/bin/env node
/** The commands that may run an engine, whose SQLite needs a current Node. No command at all opens the app. */
const ENGINE_COMMANDS = ['serve', 'demo', 'open', 'profile']
const FLAGS_WITH_VALUES = ['--profile', '--circle']

function onlyTalksToNode() {
  const command = process.argv
    .slice(2)
    .find((arg, index, args) => !arg.startsWith('-') && !FLAGS_WITH_VALUES.includes(args[index - 1] ?? ''))
  return command !== undefined && /^[a-z-]+$/.test(command) && !ENGINE_COMMANDS.includes(command)
}

function main() {
  require('node:module').enableCompileCache?.()
  require(`${__dirname}/../out/main/cli.js`)
}

/**
 * Once glibc has freed a large block, it takes such blocks from its heaps, of which each thread has one, and hardly ever
 * gives them back: 200 MB in a busy node. It reads these settings only as a process starts.
 */
function tuneMalloc() {
  if (process.platform !== 'linux' || 'MALLOC_ARENA_MAX' in process.env) return
  process.env.MALLOC_ARENA_MAX = '2'
  process.env.MALLOC_MMAP_THRESHOLD_ = '131072'
  // Pinning the first threshold pins this one too, and so low that a transfer would lose 6% of its speed.
  process.env.MALLOC_TRIM_THRESHOLD_ = '16777216'
  process.execve?.(
    process.execPath,
    [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
    process.env,
  )
}

// From 20.19 on, which this feature marks, Node runs the other commands itself and spares each a second process.
if (process.features.require_module && onlyTalksToNode()) main()
else {
  tuneMalloc()
  require('./launcher.cjs').launch([22, 12], main)
}
