// The script of a preview's frame. It puts the stand-ins in place, and then writes the page over its own document.
import { HOOKS, type Memory, type Served } from '../protocol';
import { act } from './actions';
import { captureConsole, listenForErrors, say } from './console';
import { hideFirstTries, interceptElements, linkTree } from './elements';
import { connect, pause, settle } from './host';
import { marking } from './jsx';
import {
  announce,
  base,
  interceptLocation,
  listenForLeaving,
  owner,
  seen,
  showFragment,
  takeOverRefresh,
} from './location';
import { turn } from './loops';
import { keepScrolls, restoreScrolls, standInForStorage } from './memory';
import { adoptImportMap, importerAt, loadModules, metaOf, takeImportMap } from './modules';
import { interceptNetwork } from './network';
import { survey } from './outline';
import { listenForPicks, setPicking } from './picking';
import { screenshot } from './screenshot';
import { attachSprites } from './sprites';

/** The page's markup with every address led to a blob. */
async function linkedMarkup(page: Served): Promise<string> {
  const parsed = new DOMParser().parseFromString(await page.body.text(), 'text/html');
  interceptLocation(page.url, parsed.querySelector('base')?.getAttribute('href') ?? null);
  for (const map of parsed.querySelectorAll('script[type=importmap]')) {
    try {
      adoptImportMap(map.textContent, document.baseURI);
    } catch (error) {
      say('error', `The import map cannot be read: ${error}`);
    }
  }
  // The page's own policy would block the blobs, and the frame's is stricter.
  const replaced = 'base, script[type=importmap], meta[http-equiv="content-security-policy" i]';
  for (const element of parsed.querySelectorAll(replaced)) element.remove();
  await Promise.all([linkTree(parsed.documentElement), loadModules(page.imports)]);
  takeOverRefresh(parsed);
  parsed.head.prepend(base.cloneNode(), takeImportMap());
  return `<!doctype html>${parsed.documentElement.outerHTML}`;
}

async function start(page: Served, memory: Memory): Promise<void> {
  Object.assign(window, { [HOOKS]: { turn, seen, owner, importerAt, metaOf, marking } });
  captureConsole();
  standInForStorage(memory);
  interceptNetwork();
  const markup = await linkedMarkup(page);
  interceptElements();

  document.open();
  listenForPicks();
  listenForErrors();
  listenForLeaving();
  hideFirstTries();
  keepScrolls();
  const loaded = new Promise((resolve) => addEventListener('load', resolve));
  document.write(markup);
  document.close();
  await loaded;

  attachSprites();
  if (page.url.includes('#') && !memory.scrolls['']) showFragment();
  // Frameworks draw in the task after their script.
  await pause(0);
  restoreScrolls();
  new MutationObserver(announce).observe(document.head, { subtree: true, childList: true });
  announce();
}

addEventListener(
  'message',
  ({ ports: [port] }) => {
    const outline = () => survey().text;
    if (port) connect(port, { start, ping() {}, settle, outline, act, screenshot, setPicking });
  },
  { once: true },
);
