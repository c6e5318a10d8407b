import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  logLevel: 'warn',
  // The bundle holds other people's code, so their licences travel with it.
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
  },
});
