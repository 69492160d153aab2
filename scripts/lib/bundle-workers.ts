import { globSync } from 'node:fs'
import { basename } from 'node:path'
import { build, type Plugin } from 'vite'

/**
 * V8 keeps a module's text for as long as it runs, at two bytes a character unless all are ASCII. Names stay, for the
 * sake of the log's stack traces.
 */
const COMPACT = {
  compress: false,
  mangle: false,
  codegen: { removeWhitespace: true, asciiOnly: true },
}

/**
 * CommonJS, because importing a built-in as an ES module loads all its lazy parts, and because Electron then runs the
 * entry before it starts any thread.
 */
export const FOR_NODE = { format: 'cjs', strict: true, minify: COMPACT } as const

/** sharp prefers its native builds, which crash in Electron on Linux. With this it loads only its WebAssembly one. */
export const sharpAsWebAssembly: Plugin = {
  name: 'shelfmate:sharp-as-webassembly',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^\.\/sharp\.mjs$/ },
    handler: () => ({ id: '@img/sharp-wasm32/sharp.node', external: true }),
  },
}

/**
 * Builds each worker entry into one file beside the main bundle. It shares no chunk with that, so a thread
 * loads only its own code and can never pull in 'electron'.
 */
export function bundleWorkers(external: string[]): Plugin {
  return {
    name: 'shelfmate:bundle-workers',
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' })
    },
    async writeBundle({ dir }) {
      for (const entry of globSync('electron/**/*.worker.ts')) {
        await build({
          configFile: false,
          logLevel: 'warn',
          plugins: [sharpAsWebAssembly],
          ssr: { noExternal: true, external },
          build: {
            ssr: entry,
            outDir: dir,
            emptyOutDir: false,
            rolldownOptions: {
              output: {
                entryFileNames: `${basename(entry, '.ts')}.js`,
                codeSplitting: false,
                ...FOR_NODE,
              },
            },
          },
        })
      }
    },
  }
}
