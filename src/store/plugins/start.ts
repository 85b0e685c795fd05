// Follows the executor's plugins, says so when some could not be loaded, and passes on a revoked rule.
import { proxy } from 'comlink';
import { plural } from '../../core/format';
import type { PluginsStatus } from '../../tools/plugins/status';
import { notify, report } from '../notices';
import { useRules } from '../settings';
import { pluginsApi, usePlugins } from './plugins';

const RULE = 'plugins:';

function show(status: PluginsStatus): void {
  const isNews = usePlugins.getState().status?.kind !== status.kind;
  usePlugins.setState({ status });
  if (!isNews) return;
  if (status.kind === 'unreadable') notify(`The plugins could not be read. ${status.message}`);
  const faulty = status.kind === 'loaded' ? status.plugins.filter(({ faults }) => faults.length).length : 0;
  if (faulty) notify(`${plural(faulty, 'plugin')} did not load fully. See Settings, under Plugins.`);
}

export default function start(): void {
  pluginsApi.onStatus(proxy(show)).catch(report);
  useRules.subscribe(({ rules }, before) => {
    for (const key of Object.keys(before.rules)) {
      if (key.startsWith(RULE) && !rules[key]) pluginsApi.revoke(key.slice(RULE.length)).catch(report);
    }
  });
}
