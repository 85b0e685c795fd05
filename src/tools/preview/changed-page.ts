// Finds the page on which a change would show.
import { type ChangeSet, isContent } from '../../core/change';
import type { Reader } from '../../core/files';
import { type Path, parentOf } from '../../core/path';
import { isPage } from '../../core/preview';
import { nearestIndex, readText } from '../../runtimes/preview/project';

const WEB_FILE = /\.([cm]?[jt]sx?|s?css|json|svg|png|jpe?g|gif|webp|avif|woff2?|vue|svelte)$/i;
const NOT_IN_A_PAGE = /\.(test|spec|d)\.\w+$|(^|\/)node_modules\//;
/** A server fills these in, or the file is only a part of a page. */
const TEMPLATE = /\{%|<%|<\?php|%PUBLIC_URL%|\{\{[->#<]|\*ng(If|For)\b/;
const MOST_TRIED = 20;

/** A changed page, or else the index.html above a changed file. `files` hold the changes. */
export async function changedPage(changes: ChangeSet, files: Reader): Promise<Path | undefined> {
  const relevant = changes.filter(({ path }) => !NOT_IN_A_PAGE.test(path));
  const pages = relevant.filter(({ path, after }) => isPage(path) && isContent(after)).map(({ path }) => path);
  const folders = new Set(relevant.filter(({ path }) => WEB_FILE.test(path)).map(({ path }) => parentOf(path)));
  const indexes = await Promise.all([...folders].slice(0, MOST_TRIED).map((folder) => nearestIndex(files, folder)));
  for (const page of new Set([...pages.slice(0, MOST_TRIED), ...indexes])) {
    if (page && !TEMPLATE.test(await readText(files, page).catch(() => '<%'))) return page;
  }
  return undefined;
}
