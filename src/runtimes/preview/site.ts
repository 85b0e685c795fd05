// One load of a page: builds it, answers its requests as a web server would, and finds the source of its errors.
import { lookup } from 'mrmime';
import { bytesOf, MB } from '../../core/bytes';
import { Failure } from '../../core/failure';
import type { Reader } from '../../core/files';
import { formatSize } from '../../core/format';
import { childOf, type Path } from '../../core/path';
import { isPage, type SourceLine } from '../../core/preview';
import { decode } from '../../core/text/encoding';
import type { Work } from '../../workspace/workspace';
import { readerWithLinks } from '../links/linked';
import { adaptPage, adaptScript } from './engine';
import { type Fetched, fetchFromOtherHost } from './other-hosts';
import { findProject, firstFile, type Project, pagesAt, pathsAt, readText, splitAddress, urlOfPage } from './project';
import { ORIGIN, type PageRequest, type Served } from './protocol';
import { BUNDLE_TAGS, type Bundle, bundlePage } from './vite/bundle';

export interface Site {
  readonly project: Project;
  readonly page: Served;
  /** What the build left out. */
  readonly warnings: string[];
  /** Fails, with the reason, for a request that is blocked or finds nothing. */
  serve(request: PageRequest, signal: AbortSignal): Promise<Served>;
  /** The innermost line of the project in a stack trace. */
  locate(stack: string): SourceLine | undefined;
  /** A URL of the page's as the person is shown it. */
  addressOf(url: URL): string;
  /** As `addressOf`, for a link: the address of the page that it leads to. */
  follow(url: URL): Promise<string>;
}

/** `files` are the guarded files of `work`, tracked. */
export type SiteSource = { files: Reader; work: Work; allowedHosts(): string[] };

const LARGEST_FILE = 256 * MB;
const STACK_FRAME = /^\s+at (?:.*\()?(https:\/\/\S+?):(\d+):(\d+)\)?$/gm;

/** Fails with `BuildFailed`, or with a `Failure` if there is no such page. */
export async function openSite(source: SiteSource, address: string, routedBy?: Path): Promise<Site> {
  const files = readerWithLinks(source.files);
  const { path, rest } = splitAddress(address);
  const project = await findProject(files, path, routedBy);
  const url = urlOfPage(project, path);
  const html = await readText(files, project.page);
  const bundleTags = project.viteHome === undefined ? undefined : BUNDLE_TAGS;
  const adapted = await adaptPage(html, { path: project.page, url, bundleTags });
  const bundle: Bundle | undefined = adapted.entries.length
    ? await bundlePage(project, html, adapted.entries, { files, work: source.work })
    : undefined;
  const pathByUrl = new Map([[url, project.page]]);

  async function fetchFile(asked: URL, method = 'GET'): Promise<Fetched> {
    if (method !== 'GET' && method !== 'HEAD') throw new Failure('not_found', 'a preview has no server to answer it');
    const found = await firstFile(files, pathsAt(project, asked));
    if (!found) throw new Failure('not_found', 'not found');
    const { size } = await files.open(found);
    if (size > LARGEST_FILE) throw new Failure('too_large', `a preview serves up to ${formatSize(LARGEST_FILE)}`);
    pathByUrl.set(asked.href, found);
    const type = lookup(found) ?? 'application/octet-stream';
    // Not the `File` itself, which tells the browser's reader where on the disk it is, and fails once that is saved.
    return { url: asked.href, status: 200, body: new Blob([await files.read(found)], { type }) };
  }

  async function serve(request: PageRequest, signal: AbortSignal): Promise<Served> {
    const asked = new URL(request.url);
    const built = bundle?.files.get(asked.href);
    if (built) return { url: asked.href, status: 200, body: built, imports: [] };
    const fetched = await (asked.origin === ORIGIN
      ? fetchFile(asked, request.method)
      : fetchFromOtherHost(request, source.allowedHosts(), signal));
    if (request.use === 'data' || (request.use === 'module' && /json|css/.test(fetched.body.type))) {
      return { ...fetched, imports: [] };
    }
    const text = decode(await bytesOf(fetched.body))?.text ?? '';
    if (request.use === 'style') return { ...fetched, body: new Blob([text]), imports: [] };
    const { code, imports } = await adaptScript(text, fetched.url, request.use);
    return { ...fetched, body: new Blob([code], { type: 'text/javascript;charset=utf-8' }), imports };
  }

  function locate(stack: string): SourceLine | undefined {
    const lines = Array.from(stack.matchAll(STACK_FRAME), ([, script = '', line, column]) => {
      const file = pathByUrl.get(script);
      return file ? { path: file, line: Number(line) } : bundle?.locate(script, Number(line), Number(column));
    });
    const known = lines.filter((line) => line !== undefined);
    return known.find((line) => !/node_modules\/|\.min\.js$/.test(line.path)) ?? known[0];
  }

  function addressOf(asked: URL): string {
    if (asked.origin !== ORIGIN) return asked.href;
    const [plain] = pathsAt(project, asked);
    return (plain === project.root ? childOf(plain, 'index.html') : plain) + asked.search + asked.hash;
  }

  return {
    project,
    page: {
      url: url + rest,
      status: 200,
      body: new Blob([adapted.html]),
      imports: [...adapted.imports, ...(bundle?.imports ?? [])],
    },
    warnings: bundle?.warnings ?? [],
    serve,
    locate,
    addressOf,
    async follow(asked) {
      const paths = pathsAt(project, asked);
      const page = await firstFile(files, [...paths.flatMap(pagesAt), ...paths]);
      if (page && !isPage(page)) throw new Failure('invalid', 'a preview opens only HTML pages');
      return page ? page + asked.search + asked.hash : addressOf(asked);
    },
  };
}
