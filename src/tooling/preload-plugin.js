// A Vite plugin for returning visits: the page fetches the workbench beside its entry instead of after it, and shows a
// box to type in before either has loaded.
import path from 'node:path';
import { rolldown } from 'rolldown';
import { RETURNING } from '../core/returning.ts';

async function earlyBoxScript(root) {
  const build = await rolldown({ input: path.join(root, 'src/ui/app/early-box.ts') });
  const { output } = await build.generate({ format: 'iife', minify: true });
  await build.close();
  return output[0].code;
}

export default function preloadWorkbench() {
  return {
    name: 'preload-workbench',
    apply: 'build',
    async transformIndexHtml(_html, { bundle, filename }) {
      const { fileName } = Object.values(bundle).find(({ name, type }) => type === 'chunk' && name === 'workbench');
      const link = JSON.stringify({ rel: 'modulepreload', href: `./${fileName}` });
      const children = `if (localStorage.getItem('${RETURNING}')) document.head.append(Object.assign(document.createElement('link'), ${link}));`;
      return [
        { tag: 'script', children, injectTo: 'head-prepend' },
        { tag: 'script', children: await earlyBoxScript(path.dirname(filename)), injectTo: 'body' },
      ];
    },
  };
}
