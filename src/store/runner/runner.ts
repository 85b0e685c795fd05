// The optional runner as the page sees it: its connection, its ports and mirrors, and the offer of an install.
import { proxy } from 'comlink';
import { create } from 'zustand';
import { toFailure } from '../../core/failure';
import type { RunnerStatus } from '../../core/runner';
import type { InstallOffer } from '../../tools/runner/lockfiles';
import { sets } from '../executor';
import { report } from '../notices';
import { usePairing } from './pairing';

const MOST_SHOWN = 100_000;

/** `outcome` says how a run ended. */
export type Install = InstallOffer & {
  state: 'offered' | 'running' | 'done' | 'failed';
  output: string;
  outcome?: string;
};

export const useRunner = create<RunnerStatus>(() => ({ connection: { state: 'off' }, ports: [] }));

export const useInstall = create<{ install?: Install }>(() => ({}));

export function watchRunner(): Promise<void> {
  const onOffer = (offer: InstallOffer) => {
    if (useInstall.getState().install?.state === 'running') return;
    useInstall.setState({ install: { ...offer, state: 'offered', output: '' } });
  };
  const onStatus = (status: RunnerStatus) => useRunner.setState(status, true);
  return sets.runner.watch(proxy(onStatus), proxy(onOffer));
}

/** Does nothing in a browser that has never been paired. */
export function connectRunner(): void {
  const { secret } = usePairing.getState();
  if (secret) sets.runner.connect({ origin: location.origin, secret }).catch(report);
}

export const cancelCopy = (): void => void sets.runner.cancelCopy().catch(report);

export const listMirrors = () => sets.runner.listMirrors();

export const removeMirror = (id: string) => sets.runner.removeMirror(id);

const updateInstall = (change: (install: Install) => Partial<Install>) =>
  useInstall.setState(({ install }) => ({ install: install && { ...install, ...change(install) } }));

export async function runInstall(command: string): Promise<void> {
  updateInstall(() => ({ state: 'running', output: '', outcome: undefined }));
  const onOutput = (text: string) => updateInstall(({ output }) => ({ output: (output + text).slice(-MOST_SHOWN) }));
  try {
    const exitCode = await sets.runner.install(command, proxy(onOutput));
    const outcome = exitCode ? `It failed with exit code ${exitCode}.` : 'Installed.';
    updateInstall(() => ({ state: exitCode ? 'failed' : 'done', outcome }));
  } catch (error) {
    updateInstall(() => ({ state: 'failed', outcome: toFailure(error).message }));
  }
}

export const stopInstall = (): void => void sets.runner.stopInstall().catch(report);

export const dismissInstall = (): void => useInstall.setState({ install: undefined });
