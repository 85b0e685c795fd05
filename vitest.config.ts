import { defineConfig } from 'vitest/config';
import guests from './src/tooling/guest-plugin.js';
import patchJustBash from './src/tooling/just-bash-patch.js';

export default defineConfig({
  plugins: [guests(), patchJustBash()],
  test: {
    include: ['src/**/*.test.ts', 'eval/*.test.js'],
    setupFiles: ['src/testing/seed.js'],
    server: { deps: { inline: ['just-bash'] } },
    testTimeout: 120_000,
    maxWorkers: '100%',
  },
});
