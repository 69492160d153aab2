import { globSync } from 'node:fs'
import { basename } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

const workers = globSync('electron/**/*.worker.ts').map((file) => [basename(file, '.ts'), file] as const)

export default defineConfig({
  main: {
    build: {
      rolldownOptions: {
        input: {
          cli: 'electron/cli/main.ts',
          desktop: 'electron/desktop/main.ts',
          ...Object.fromEntries(workers),
        },
        external: ['original-fs'],
        // One flat folder: a module finds its worker, the preload and the renderer from its own place.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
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
    plugins: [react()],
    build: { minify: true, chunkSizeWarningLimit: 1500, rolldownOptions: { input: 'renderer/index.html' } },
  },
})
