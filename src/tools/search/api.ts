// Search for the person: it works from the disk, not from the agent's Draft.
import { Failure, type FailureData, toFailure } from '../../core/failure';
import { type Path, ROOT } from '../../core/path';
import type { Proposal } from '../../core/proposal';
import { bestPaths } from '../../runtimes/search/fuzzy';
import { type FileMatches, grep } from '../../runtimes/search/grep';
import { compilePattern } from '../../runtimes/search/pattern';
import { type CacheProgress, cacheOf } from '../../workspace/cache/cache';
import { shownAt } from '../../workspace/cache/shown';
import { beginWork, type Work, type Workspace } from '../../workspace/workspace';
import { narrowed, withFolders } from './place';
import { replaceIn, withEscapes } from './replace';

const MOST_SHOWN = 2000;

export type TextQuery = {
  pattern: string;
  regex?: boolean;
  matchCase?: boolean;
  wholeWord?: boolean;
  /** Globs joined by commas; one that starts with `!` takes files away. */
  globs?: string;
};

/** `files` holds the first 2,000 matching lines, and the counts are of all. */
export type TextResults = {
  files: FileMatches[];
  count: number;
  fileCount: number;
  /** Secret files are not searched. */
  secrets: Path[];
  /** A broken or endless pattern; `cancelled` when a newer search took its place. */
  failure?: FailureData;
};

const patternOf = ({ pattern, regex, matchCase, wholeWord }: TextQuery) =>
  compilePattern(pattern, { literal: !regex, ignoreCase: !matchCase, wholeWord });

export function searchApi(workspace: Workspace) {
  const cache = cacheOf(workspace);
  let latest = new AbortController();

  async function matchesOf(work: Work, query: TextQuery, most: number, signal?: AbortSignal) {
    const everywhere = { ...(await shownAt(work, ROOT, signal)), path: ROOT };
    return grep(work, narrowed(everywhere, withFolders(query.globs ?? '')), patternOf(query), { most, signal });
  }

  async function search(query: TextQuery, signal: AbortSignal) {
    const { files, count, skipped, failure } = await matchesOf(beginWork(workspace), query, MOST_SHOWN, signal);
    const shown = files.filter(({ lines }) => lines.length);
    return {
      files: shown,
      count,
      fileCount: files.length,
      secrets: skipped.secret,
      failure: failure && toFailure(failure),
    };
  }

  return {
    watchProgress: (listener: (progress: CacheProgress) => void): void => void cache.onProgress(listener),

    async findPaths(query: string, most: number, foldersToo: boolean): Promise<{ path: Path; isFolder: boolean }[]> {
      await cache.catchUp();
      const { files, folders } = await cache.shown(ROOT);
      const best = bestPaths(foldersToo ? [...files, ...folders] : files, query, most);
      return best.map((path) => ({ path, isFolder: foldersToo && folders.includes(path) }));
    },

    async findFolders(query: string, most: number): Promise<Path[]> {
      await cache.catchUp();
      return bestPaths((await cache.shown(ROOT)).folders, query, most);
    },

    /** Of every match, also those that are not shown. It writes nothing: the result is for a review. */
    async replacement(query: TextQuery, typed: string): Promise<Proposal> {
      const work = beginWork(workspace);
      const { files, failure } = await matchesOf(work, query, 0);
      if (failure) throw failure;
      const template = query.regex ? withEscapes(typed) : typed.replaceAll('$', '$$$$');
      for (const { path } of files) await replaceIn(work.files, path, patternOf(query).unicode, template);
      return work.finish();
    },

    async searchText(query: TextQuery): Promise<TextResults> {
      latest.abort();
      latest = new AbortController();
      const none = { files: [], count: 0, fileCount: 0, secrets: [] };
      if (!query.pattern) return none;
      return search(query, latest.signal).catch((error) => {
        const broken = error instanceof SyntaxError && `Not a valid regular expression: ${error.message}.`;
        return { ...none, failure: toFailure(broken ? new Failure('invalid', broken) : error) };
      });
    },
  };
}
