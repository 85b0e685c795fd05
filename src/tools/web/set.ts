// The web set: fetching, searching and research.
import { adoptFence } from '../../runtimes/web/fence';
import type { WebSettings } from '../../runtimes/web/settings';
import type { ToolSet } from '../set';
import { chosen } from './chosen';
import { research } from './research';
import { webFetch } from './web-fetch';
import { webSearch } from './web-search';

const api = {
  adoptFence,
  configure(settings: WebSettings): void {
    chosen.settings = settings;
  },
};

export function webSet() {
  return {
    name: 'web',
    summary: 'fetch pages, search, research',
    tools: [webFetch, webSearch, research],
    api,
  } satisfies ToolSet;
}
