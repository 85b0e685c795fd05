// The templates of `npm create vite`, installed from this project's own packages, and real Vite to compare with.
import fs from 'node:fs';
import path from 'node:path';
import { createServer } from 'vite';

const INSTALLED = path.join(import.meta.dirname, '../../node_modules');

export function install(dir, names) {
  for (const name of names) {
    fs.cpSync(path.join(INSTALLED, name), path.join(dir, 'node_modules', name), { recursive: true });
  }
}

/** `template` is `react-ts` or `vanilla-ts`. Vite and its plugin are links, which only Node follows. */
export function scaffold(dir, template) {
  fs.cpSync(path.join(INSTALLED, 'create-vite', `template-${template}`), dir, { recursive: true });
  fs.renameSync(path.join(dir, '_gitignore'), path.join(dir, '.gitignore'));
  install(dir, ['react', 'react-dom', 'scheduler']);
  for (const name of ['vite', '@vitejs']) {
    fs.symlinkSync(path.join(INSTALLED, name), path.join(dir, 'node_modules', name), 'junction');
  }
}

export async function serveWithVite(root, server = {}) {
  const vite = await createServer({ root, logLevel: 'silent', server: { host: '127.0.0.1', port: 0, ...server } });
  await vite.listen();
  return { url: vite.resolvedUrls.local[0], close: () => vite.close() };
}
