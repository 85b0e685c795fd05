import react from '@vitejs/plugin-react';
import { defineConfig, type Rolldown } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { ISOLATION } from './src/core/isolation.ts';
import guests from './src/tooling/guest-plugin.js';
import patchJustBash from './src/tooling/just-bash-patch.js';
import preloadWorkbench from './src/tooling/preload-plugin.js';
import pythonAssets from './src/tooling/python-assets.js';
import runner from './src/tooling/runner-plugin.js';

/** Code that the main job does not need. It goes to assets/engines/, which is cached on first use. */
const ENGINES =
  /node_modules\/(typescript|just-bash|isomorphic-git|@wllama|@xterm|@modelcontextprotocol|@astral-sh|@ast-grep|web-tree-sitter|vscode-css-languageservice|linkedom|unpdf|mammoth|read-excel-file|sucrase|pyodide|esbuild-wasm|parse5)\//;

const scriptName = ({ moduleIds }: Rolldown.PreRenderedChunk) =>
  `assets/${moduleIds.some((id) => ENGINES.test(id)) ? 'engines/' : ''}[name]-[hash].js`;

const output = { entryFileNames: scriptName, chunkFileNames: scriptName };

const WORKBENCH_ROOTS = /src\/(ui\/layout\/Workbench\.tsx|store\/folder\/session\.ts)$/;
const WORKBENCH_LIBRARIES = /node_modules\/(react-aria(-components)?|react-stately|lucide-react|marked|comlink)\//;

/** What an open folder needs at once is one file: as forty, each a trip through the service worker, it loads slowly. */
function workbenchChunk(id: string, graph: Rolldown.ChunkingContext): string | null {
  const importers = new Set([id]);
  for (const one of importers) for (const above of graph.getModuleInfo(one)?.importers ?? []) importers.add(above);
  const isOwn = !id.includes('node_modules') && [...importers].some((one) => WORKBENCH_ROOTS.test(one));
  return isOwn || WORKBENCH_LIBRARIES.test(id) ? 'workbench' : null;
}

const groups: Rolldown.CodeSplittingGroup[] = [
  { name: 'app', tags: ['$initial'], priority: 1 },
  { name: workbenchChunk, debugName: 'workbench' },
];

/** Libraries have branches for Node that a browser never takes. A warning about Lathe's own code still shows. */
const isAboutLibrary = ({ message }: Rolldown.RolldownLog) =>
  /(direct `eval`|externalized for browser compatibility).*node_modules/s.test(message);

const logging: Rolldown.InputOptions = {
  checks: { bundlerTimings: false },
  onLog: (level, log, print) => isAboutLibrary(log) || print(level, log),
};

// `--mode quick` skips minifying, for the edit and test cycle.
export default defineConfig(({ mode }) => ({
  base: './',
  define: { LATHE_VERSION: JSON.stringify(process.env.npm_package_version ?? 'dev') },
  server: { headers: ISOLATION },
  worker: { format: 'es', plugins: () => [guests(), patchJustBash()], rolldownOptions: { ...logging, output } },
  build: {
    target: 'chrome130',
    minify: mode !== 'quick',
    reportCompressedSize: false,
    chunkSizeWarningLimit: 16_000,
    rolldownOptions: { ...logging, output: { ...output, codeSplitting: { groups } } },
  },
  plugins: [
    react(),
    guests(),
    patchJustBash(),
    pythonAssets(),
    preloadWorkbench(),
    runner(),
    VitePWA({
      strategies: 'injectManifest',
      srcDir: 'src',
      filename: 'service-worker.ts',
      injectRegister: false,
      // The service worker is given every file, and decides itself which to cache at once.
      injectManifest: {
        globPatterns: ['**/*'],
        globIgnores: ['runner/**'],
        maximumFileSizeToCacheInBytes: 64 * 1024 * 1024,
        rollupFormat: 'iife',
      },
      integration: { configureCustomSWViteBuild: (config) => void Object.assign(config, { logLevel: 'warn' }) },
      includeManifestIcons: false,
      manifest: {
        name: 'Lathe',
        short_name: 'Lathe',
        description: 'A coding agent in a browser tab. Nothing in your folder changes until you have seen the diff.',
        theme_color: '#1d1e22',
        background_color: '#17181b',
        icons: [
          { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
          { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
          { src: 'icon-maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
        ],
      },
    }),
  ],
}));
