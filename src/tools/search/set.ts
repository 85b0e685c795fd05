// The search tools, the folder's cache and the project map.
import { outlineProject, projectMap } from '../../runtimes/syntax/project-map';
import { cacheOf } from '../../workspace/cache/cache';
import type { Executor, ToolSet } from '../set';
import { searchApi } from './api';
import { astGrepTool } from './ast-grep';
import { findFilesTool } from './find-files';
import { grepTool } from './grep';
import { searchVaultTool } from './search-vault';

/** A smaller folder is outlined in the moment that the first prompt can wait. */
const OUTLINE_AHEAD_ABOVE = 100;

export function searchSet({ workspace }: Executor) {
  const cache = cacheOf(workspace);
  cache.fill().then(() => {
    if (cache.progress.total > OUTLINE_AHEAD_ABOVE) outlineProject(workspace);
  });
  return {
    name: 'search',
    summary: 'find files, search code by structure or by words',
    tools: [grepTool, findFilesTool, astGrepTool, searchVaultTool],
    api: searchApi(workspace),
    projectMap: async (characters) => projectMap(workspace, characters),
  } satisfies ToolSet;
}
