// Lends the executor frames for the pages that nobody watches, and tells it which hosts pages may use.
import { proxy } from 'comlink';
import { sets } from '../executor';
import { report } from '../notices';
import { useRules } from '../settings';
import { allowedHostsIn } from './hosts';

export default function start(): void {
  const sendHosts = () => sets.preview.allowHosts(allowedHostsIn(useRules.getState().rules)).catch(report);
  sets.preview.provideScreens(proxy(async () => proxy((await import('./screen')).hiddenScreen()))).catch(report);
  void sendHosts();
  useRules.subscribe(sendHosts);
}
