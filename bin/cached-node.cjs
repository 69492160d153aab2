const fs = require('node:fs')
const path = require('node:path')

const MAJOR = 24
const INSTALLERS = ['micromamba', 'mamba', 'conda']
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000

/** @param {string} prefix */
function nodeIn(prefix) {
  return path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node')
}

/**
 * @param {string} prefix
 * @returns {string | undefined} why Node is not there now
 */
function runInstaller(prefix) {
  const { spawnSync } = require('node:child_process')
  const installer = INSTALLERS.find((name) => spawnSync(name, ['--version']).status === 0)
  if (installer === undefined)
    return 'Or put micromamba, mamba or conda on PATH, and Shelfmate fetches its own.'
  console.error(`Node ${process.versions.node} is too old for Shelfmate. Fetching Node ${MAJOR}, this once…`)
  const source = ['--override-channels', '--channel', 'conda-forge', `nodejs=${MAJOR}`]
  // Standard output is kept for the command's own result.
  const { status } = spawnSync(installer, ['create', '--yes', '--quiet', '--prefix', prefix, ...source], {
    stdio: ['ignore', 2, 2],
  })
  if (status === 0 && spawnSync(nodeIn(prefix), ['--version']).status === 0) return undefined
  return `Or check the connection and try again: ${installer} could not fetch Node ${MAJOR} from conda-forge.`
}

/** @param {string} home */
function removeAbandonedInstalls(home) {
  const cache = path.dirname(home)
  for (const name of fs.readdirSync(cache)) {
    const folder = path.join(cache, name)
    const changedAt = fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (folder.startsWith(`${home}-`) && Date.now() - changedAt > ABANDONED_AFTER_MS) remove(folder)
  }
}

/** @param {string} folder */
function remove(folder) {
  fs.rmSync(folder, { recursive: true, force: true })
}

/**
 * A conda prefix cannot be moved, so each attempt gets a folder of its own and `home` is a link to the first
 * that finished. Making a link is atomic: no lock is needed, and an attempt that was cut short is never used.
 * @param {string} home
 * @param {string} needed
 */
function install(home, needed) {
  const refusal = (/** @type {string} */ wayOut) =>
    new Error(
      `Shelfmate needs Node ${needed} or later, and this is ${process.versions.node}. ` +
        `Install it from https://nodejs.org.\n${wayOut}`,
    )
  try {
    fs.mkdirSync(path.dirname(home), { recursive: true })
  } catch {
    throw refusal(`Or set XDG_CACHE_HOME: ${path.dirname(home)} cannot be made, to fetch Node ${MAJOR} into.`)
  }
  removeAbandonedInstalls(home)
  const prefix = `${home}-${require('node:crypto').randomUUID().slice(0, 8)}`
  const wayOut = runInstaller(prefix)
  if (wayOut !== undefined) {
    remove(prefix)
    throw refusal(wayOut)
  }
  if (fs.lstatSync(home, { throwIfNoEntry: false }) && !fs.existsSync(nodeIn(home))) remove(home)
  try {
    fs.symlinkSync(prefix, home, 'junction')
  } catch (error) {
    remove(prefix)
    if (!fs.existsSync(nodeIn(home))) throw error
  }
}

/**
 * The path of a current Node in the user's cache, installed on first use.
 * @param {string} needed the version to name if there is none to be had
 */
exports.cachedNode = async function cachedNode(needed) {
  const cache = process.env.XDG_CACHE_HOME || path.join(require('node:os').homedir(), '.cache')
  const home = path.resolve(cache, 'shelfmate', `node-${MAJOR}`)
  if (!fs.existsSync(nodeIn(home))) install(home, needed)
  return nodeIn(home)
}
