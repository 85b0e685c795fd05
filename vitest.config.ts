import { defineConfig } from 'vitest/config';
import guests from './bin/guest-plugin.js';
import patchJustBash from './bin/just-bash-patch.js';

export default defineConfig({
  plugins: [guests(), patchJustBash()],
  test: {
    include: ['src/**/*.test.ts', 'eval/*.test.js'],
    setupFiles: ['e2e/support/seed.js'],
    server: { deps: { inline: ['just-bash'] } },
    testTimeout: 120_000,
    maxWorkers: '100%',
  },
});
