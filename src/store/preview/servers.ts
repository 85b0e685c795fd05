// The dev servers that the Preview panel can show: the ports that commands have opened through the runner.
import type { RunnerStatus } from '../../core/runner';
import { useChats } from '../chat/drawn';
import { useRunner } from '../runner/runner';

export type DevServer = RunnerStatus['ports'][number];

/** Those of the chat in front and of the person's terminal. Another chat's server shows another Draft. */
export function useDevServers(): DevServer[] {
  const front = useChats(({ open }) => open.id);
  return useRunner(({ ports }) => ports).filter(({ chatId }) => !chatId || chatId === front);
}

/**
 * Chrome may run all of `localhost` in one process, where a page that loops would stop Lathe too. `127.0.0.1` is another
 * site, so it is used if the server answers there.
 */
export async function originForFrame(url: string): Promise<string> {
  const apart = Object.assign(new URL(url), { hostname: '127.0.0.1' });
  const answers = await fetch(apart, { method: 'HEAD', mode: 'no-cors' }).then(Boolean, () => false);
  return (answers ? apart : new URL(url)).origin;
}
