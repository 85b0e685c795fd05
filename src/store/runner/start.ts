// Connects to the runner when the folder opens, when a new secret arrives, and when the person comes back to the window.
import { report } from '../notices';
import { usePairing } from './pairing';
import { connectRunner, useRunner, watchRunner } from './runner';

export default function start(): void {
  watchRunner().catch(report);
  connectRunner();
  usePairing.subscribe(connectRunner);
  addEventListener('focus', () => {
    const { state } = useRunner.getState().connection;
    if (state === 'refused' || state === 'stopped') connectRunner();
  });
}
