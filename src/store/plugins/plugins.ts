// The folder's plugins, as the executor last reported them.
import { create } from 'zustand';
import type { Permission } from '../../core/question';
import type { Example } from '../../tools/plugins/examples';
import type { PluginsStatus } from '../../tools/plugins/status';
import { sets } from '../executor';
import { showSettings } from '../layout';
import { report } from '../notices';

export type { PluginStatus, ToolStatus } from '../../tools/plugins/status';

export const pluginsApi = sets.plugins;

/** Null until a folder is open. */
export const usePlugins = create<{ status: PluginsStatus | null; isPutOff: boolean }>(() => ({
  status: null,
  isPutOff: false,
}));

/** Whoever saves a plugin in the editor goes on typing, so the question about it waits behind a button. */
export function putOffWhileEditing({ rule }: Permission): boolean {
  if (!rule.startsWith('plugins:')) return false;
  const isPutOff = Boolean(document.activeElement?.closest('.text-editor'));
  usePlugins.setState({ isPutOff });
  return isPutOff;
}

export const reloadPlugins = (): void => void pluginsApi.reload().catch(report);

export const switchPluginsOff = (): void => void pluginsApi.switchOff().catch(report);

export function addExample(example: Example): void {
  showSettings(null);
  pluginsApi.addExample(example).catch(report);
}
