// Finds the HTML file that an address means, and how the files around it are laid out as a site.
import { Failure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { ancestorsOf, childOf, extensionOf, isWithin, type Path, parentOf, parsePath, ROOT } from '../../core/path';
import { isPage } from '../../core/preview';
import { decode } from '../../core/text/encoding';
import { ORIGIN } from './protocol';

export type Project = {
  page: Path;
  /** The folder that is served at `/`. */
  root: Path;
  /** For a project laid out for Vite, the folder of its package.json. */
  viteHome?: Path;
};

export const USE_RUNNER =
  'Start its dev server through the runner (lathe --native FOLDER), and its port shows in the Preview panel.';

/** As in Vite, files outside the root are served below this. */
const OUTSIDE_ROOT = '/@fs/';

/** `folder` and then those above it, up to the root. */
export const upFrom = (folder: Path): Path[] => (folder ? [folder, ...ancestorsOf(folder).reverse(), ROOT] : [ROOT]);

export const readText = async (files: Pick<Reader, 'read'>, path: Path): Promise<string> =>
  decode(await files.read(path))?.text ?? '';

export async function firstFile(files: Pick<Reader, 'stat'>, paths: Path[]): Promise<Path | undefined> {
  const stats = await Promise.all(paths.map((path) => files.stat(path)));
  return paths.find((_, at) => stats[at]?.kind === 'file');
}

export const pagesAt = (path: Path): Path[] =>
  isPage(path) ? [path] : [childOf(path, 'index.html'), `${path}.html` as Path];

export const nearestIndex = (files: Reader, folder: Path): Promise<Path | undefined> =>
  firstFile(
    files,
    upFrom(folder).map((above) => childOf(above, 'index.html')),
  );

/** The path, and the query and fragment. As in a browser, `/` at the start is the top of the folder. */
export function splitAddress(address: string): { path: Path; rest: string } {
  if (/^\s*(https?:\/\/|localhost[:/]|127\.0\.0\.1)/.test(address)) {
    throw new Failure(
      'invalid',
      "A preview is made from the folder's files, not a server. Give a path, such as index.html.",
    );
  }
  const [, written = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(address.trim()) ?? [];
  return { path: parsePath(written.replace(/^\/(?!project\/)/, '')), rest };
}

/** `routedBy` is the page whose script led to this address, which then needs no file. */
export async function findProject(files: Reader, path: Path, routedBy?: Path): Promise<Project> {
  const own = (await firstFile(files, pagesAt(path))) ?? (routedBy && (await firstFile(files, [routedBy])));
  const page = own ?? (extensionOf(path) ? undefined : await nearestIndex(files, path));
  const project = page && (await projectOf(files, page));
  if (project && (own || project.viteHome !== undefined)) return project;
  if ((await files.stat(path))?.kind === 'file') throw new Failure('invalid', `${path} is not an HTML page.`);
  const missing = isPage(path) ? `${path} does not exist.` : `There is no page at ${path || 'the top of the folder'}.`;
  throw new Failure(
    'not_found',
    `${missing} Name an HTML file. Does a server make this project's pages? ${USE_RUNNER}`,
  );
}

async function projectOf(files: Reader, page: Path): Promise<Project> {
  const folder = parentOf(page);
  const manifest = await firstFile(
    files,
    upFrom(folder).map((above) => childOf(above, 'package.json')),
  );
  const home = manifest === undefined ? folder : parentOf(manifest);
  const isOutput = /(^|\/)(dist|build|coverage)\//.test(page.slice(home.length));
  const usesVite = manifest !== undefined && /"vite"\s*:/.test(await readText(files, manifest));
  const needsBuild = /<script[^>]{0,300}\ssrc=["']?[^"'\s>]{1,300}\.(tsx?|jsx|mts)\b/i.test(
    await readText(files, page),
  );
  if (isOutput || !(usesVite || needsBuild)) return { page, root: ROOT };
  const root = (await firstFile(files, [childOf(home, 'index.html')])) ? home : folder;
  return { page, root, viteHome: home };
}

const encodePath = (path: string) => path.split('/').map(encodeURIComponent).join('/').replaceAll('%40', '@');

/** The address of a file, without the origin. */
export const pathnameOf = (root: Path, path: Path): string =>
  isWithin(path, root) ? `/${encodePath(path.slice(root ? root.length + 1 : 0))}` : OUTSIDE_ROOT + encodePath(path);

/** Where the page believes it is when it was asked for as `path`. An app's routes begin at `/`. */
export function urlOfPage({ page, root, viteHome }: Project, path: Path): string {
  const isRoute = !pagesAt(path).includes(page);
  const pathname = pathnameOf(root, isRoute ? path : page);
  return ORIGIN + (viteHome === undefined ? pathname : pathname.replace(/\/index\.html$/, '/'));
}

function decodePath(pathname: string): string {
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}

/** The files that an address of the site may mean, the plainest first. Fails for one that leaves the folder. */
export function pathsAt({ page, root, viteHome }: Project, { pathname }: URL): [Path, ...Path[]] {
  if (pathname.startsWith(OUTSIDE_ROOT)) return [parsePath(`./${decodePath(pathname.slice(OUTSIDE_ROOT.length))}`)];
  const below = (folder: string) => parsePath(`./${folder}/${decodePath(pathname)}`);
  if (viteHome !== undefined) return [below(root), below(`${root}/public`), below(`${viteHome}/public`)];
  // A site in a subfolder, such as docs/, takes that for its top.
  return [below(ROOT), ...ancestorsOf(page).map(below)];
}
