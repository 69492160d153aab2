// `node bin/run.cjs SCRIPT [ARGUMENT...]` is `node SCRIPT [ARGUMENT...]` on a Node that runs TypeScript.
const { resolve } = require('node:path')
const { pathToFileURL } = require('node:url')

require('./launcher.cjs').launch(process.versions.node.startsWith('23.') ? [23, 6] : [22, 18], () => {
  const script = resolve(process.argv[2] ?? '')
  process.argv.splice(1, 2, script)
  return import(pathToFileURL(script).href)
})
