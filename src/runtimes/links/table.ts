// The links that package managers put in node_modules. The browser cannot see them, so they are worked out from
// package.json and pnpm's lockfile.
import { parse as parseJson } from 'jsonc-parser';
import { PNPM_STORE, storeAt } from './pnpm';
import { dependenciesIn, joined, type Links, type Unlinked } from './unlinked';
import { workspacesOf } from './workspaces';

/** The links in `home`/node_modules. */
export function linksIn(files: Unlinked, home: string): Links {
  const [root = home, inStore] = home.split(PNPM_STORE);
  if (inStore !== undefined) return storeAt(files, root)?.linksOfPackage(inStore.slice(1)) ?? new Map();
  const text = home.includes('/node_modules') ? undefined : files.textOf(`${home}/package.json`);
  if (text === undefined) return new Map();
  const parts = home.split('/');
  for (let depth = parts.length; depth > 0; depth--) {
    const links = storeAt(files, parts.slice(0, depth).join('/'))?.linksOfProject(home);
    if (links) return links;
  }
  const manifest = parseJson(text) ?? {};
  const local = dependenciesIn<unknown>(manifest).flatMap(([name, range]) => {
    const relative = /^(?:file|link|portal):([^/].*)/.exec(String(range))?.[1];
    return relative && !/\.t(ar\.)?gz$/.test(relative) ? [[name, joined(home, relative)] as const] : [];
  });
  return new Map([...workspacesOf(files, home, manifest.workspaces?.packages ?? manifest.workspaces), ...local]);
}
