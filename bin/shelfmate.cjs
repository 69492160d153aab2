#!/usr/bin/env node
require('./launcher.cjs').launch([22, 12], () => {
  require('node:module').enableCompileCache()
  return import('../out/main/cli.js')
})
