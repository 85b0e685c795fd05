// The folder's plugins. Their tools join this set once the person has allowed them.
import type { Executor, ToolSet } from '../set';
import type { Example } from './examples';
import { Plugins } from './plugins';

export function pluginsSet(executor: Executor) {
  const plugins = new Plugins(executor);
  const { onStatus, reload, switchOff, revoke } = plugins;
  const addExample = async (example: Example) => (await import('./examples')).proposeExample(executor, example);
  return {
    name: 'plugins',
    summary: "this folder's own tools",
    tools: [],
    api: { onStatus, reload, switchOff, revoke, addExample },
    ready: async () => plugins.ready(),
  } satisfies ToolSet;
}
