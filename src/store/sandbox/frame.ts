// Makes the frame in which foreign code runs: it has no origin, and its policy allows no request.
import frameScript from '../../runtimes/sandbox/frame.ts?guest';
import { NEEDS_RELOAD } from '../app/offline';
import { notify } from '../notices';

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; worker-src data:";

let frame: HTMLIFrameElement | undefined;

/** Replaces any earlier frame, and resolves to a port that leads into the new one. */
export async function openFrame(): Promise<MessagePort> {
  if (!crossOriginIsolated) {
    // The error alone may reach only the model, which cannot reload.
    notify(NEEDS_RELOAD, 'error');
    throw new Error(NEEDS_RELOAD);
  }
  const script = await (await fetch(frameScript)).text();
  frame?.remove();
  const made = document.createElement('iframe');
  frame = made;
  made.hidden = true;
  made.title = 'Sandbox';
  made.sandbox.add('allow-scripts');
  made.allow = 'cross-origin-isolated';
  // A frame loaded by address is not served by the service worker, and so would not load offline.
  made.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script type="module">${script}</script>`;
  await new Promise((resolve) => {
    made.onload = resolve;
    document.body.append(made);
  });
  const { port1, port2 } = new MessageChannel();
  made.contentWindow?.postMessage(null, '*', [port2]);
  return port1;
}
