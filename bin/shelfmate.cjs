#!/usr/bin/env node
require('./launcher.cjs').launch([22, 12], () => {
  require('node:module').enableCompileCache()
  return import(require('node:url').pathToFileURL(`${__dirname}/../out/main/cli.js`).href)
})
