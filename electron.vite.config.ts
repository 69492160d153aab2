import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import manifest from './package.json' with { type: 'json' }
import { bundleWorkers, FOR_NODE, sharpAsWebAssembly } from './scripts/lib/bundle-workers.ts'
import { pdfAssets } from './scripts/lib/pdf-assets.ts'

// Packages in `dependencies` are loaded from node_modules at run time. All others are bundled, which starts faster.
export default defineConfig({
  main: {
    plugins: [sharpAsWebAssembly, bundleWorkers(Object.keys(manifest.dependencies))],
    build: {
      license: { fileName: 'LICENSES.md' },
      rolldownOptions: {
        input: { cli: 'electron/cli/main.ts', desktop: 'electron/desktop/main.ts' },
        // One flat folder: a module finds its worker, the preload and the renderer from its own place.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js', ...FOR_NODE },
      },
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: { index: 'electron/desktop/preload.ts' },
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), pdfAssets],
    build: {
      minify: true,
      license: { fileName: 'LICENSES.md' },
      chunkSizeWarningLimit: 1500,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
})
