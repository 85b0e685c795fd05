// The runner's functions for the page, and its part in a write. It has no tools: the terminal's use it.
import type { RunnerStatus } from '../../core/runner';
import type { Pairing } from '../../runtimes/native/client';
import { keepingModes } from '../../runtimes/native/modes';
import { runnerOf } from '../../runtimes/native/runner';
import type { Executor, ToolSet } from '../set';
import { runInFolder } from './in-folder';
import { type InstallOffer, installOffer } from './lockfiles';

/** A runner that was suspended in its terminal never answers, and must not hold up every turn. */
const LONGEST_WAIT_MS = 5000;

export function runnerSet({ workspace }: Executor) {
  const runner = runnerOf(workspace);
  let offerInstall = (_offer: InstallOffer): unknown => undefined;
  let install: AbortController | undefined;
  return {
    name: 'runner',
    summary: "the machine's own programs",
    tools: [],
    api: {
      watch(onStatus: (status: RunnerStatus) => unknown, onInstallOffer: (offer: InstallOffer) => unknown): void {
        runner.subscribe((status) => onStatus(status));
        offerInstall = onInstallOffer;
      },
      connect: (pairing: Pairing) => runner.connect(pairing),
      isConnected: () => Boolean(runner.machine),
      cancelCopy: () => runner.cancelCopy(),
      listMirrors: async () => runner.ask(() => ({ type: 'listMirrors' })).result,
      removeMirror: async (id: string) => runner.ask(() => ({ type: 'removeMirror', id })).result,
      /** Runs in the real folder, on the person's click. Resolves to the exit code. */
      install(command: string, onOutput: (text: string) => unknown): Promise<number> {
        install = new AbortController();
        return runInFolder(workspace, command, install.signal, onOutput);
      },
      stopInstall: () => install?.abort(),
    },
    ready: () => Promise.race([runner.settled, new Promise<void>((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]),
    async beforeWrite(changes) {
      if (!runner.machine) return undefined;
      const setModes = await keepingModes(runner, changes);
      return async () => {
        await setModes();
        const offer = installOffer(changes);
        if (offer) offerInstall(offer);
      };
    },
  } satisfies ToolSet;
}
