// Tells the executor how to get a sandboxed frame from the page.
import { proxy, transfer } from 'comlink';
import { sets } from '../executor';
import { openFrame } from './frame';

export default function start(): void {
  sets.sandbox.provideFrames(proxy(() => openFrame().then((port) => transfer(port, [port]))));
}
