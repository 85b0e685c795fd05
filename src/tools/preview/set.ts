// The preview set: web pages shown from the Draft, to the model, to the person and to a review's checks.
import type { Executor, ToolSet } from '../set';
import { browsing } from './browsing';
import { panelApi } from './panel-api';
import { usePage } from './use-page';
import { viewPage } from './view-page';
import { Windows } from './windows';

export function previewSet({ workspace }: Executor) {
  const windows = new Windows();
  const browse = browsing(windows);
  return {
    name: 'preview',
    summary: 'see and click web pages',
    tools: [viewPage(browse), usePage(browse)],
    api: panelApi(workspace, windows),
    async inspect({ changes }) {
      if (!windows.makeHiddenScreen) return [];
      return (await import('./inspect')).inspectPage(changes, workspace, windows);
    },
  } satisfies ToolSet;
}
