// The frames in which pages run. Each has no origin, and its policy allows no request.
import { transfer } from 'comlink';
import guestAddress from '../../runtimes/preview/guest/main.ts?guest';
import type { Screen } from '../../runtimes/preview/visit';

const CONTENT = 'blob: data:';
const POLICY = [
  `default-src ${CONTENT}`,
  `script-src 'unsafe-inline' 'unsafe-eval' ${CONTENT}`,
  `style-src 'unsafe-inline' ${CONTENT}`,
  "object-src 'none'; frame-src 'none'; form-action 'none'",
].join('; ');
const FILLING = 'position: absolute; inset: 0; width: 100%; height: 100%; border: 0';
const NOT_LOADED = 'The preview is not downloaded yet. Go online and try again; it is then kept.';

/** The size at which the model and a review's checks see a page. */
const HIDDEN_SIZE = 'width: 1280px; height: 800px';

let guest: Promise<string> | undefined;

async function guestMarkup(): Promise<string> {
  const response = await fetch(guestAddress).catch(() => undefined);
  if (!response?.ok) {
    guest = undefined;
    throw new Error(NOT_LOADED);
  }
  // An HTML parser would take `<!--` before `<script` for the start of a comment.
  const script = (await response.text()).replace(/<(?=!--|\/script)/gi, '\\x3C');
  return `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script type="module">${script}</script>`;
}

/** Where a frame may navigate itself is up to the policy of the document around it, so each gets one that allows nowhere. */
function enclosureIn(holder: HTMLElement, title: string): { outer: HTMLIFrameElement; body: HTMLElement } {
  const outer = Object.assign(document.createElement('iframe'), { title, inert: true });
  outer.style.cssText = `${FILLING}; opacity: 0; color-scheme: normal; background: white`;
  holder.append(outer);
  const inside = outer.contentDocument;
  if (!inside) throw new Error('The preview was closed.');
  const policy = { httpEquiv: 'Content-Security-Policy', content: "frame-src 'none'" };
  inside.head.append(Object.assign(inside.createElement('meta'), policy));
  return { outer, body: inside.body };
}

/** `holder` must be positioned, and stay where it is in the document: a frame that is moved starts again. */
export function screenIn(holder: HTMLElement, title: string): Screen {
  let shown: HTMLIFrameElement | undefined;
  let prepared: HTMLIFrameElement | undefined;
  return {
    async prepare() {
      guest ??= guestMarkup();
      const srcdoc = await guest;
      prepared?.remove();
      const { outer, body } = enclosureIn(holder, title);
      prepared = outer;
      const frame = Object.assign(document.createElement('iframe'), { title, srcdoc });
      frame.style.cssText = FILLING;
      frame.sandbox.add('allow-scripts', 'allow-forms');
      const { port1, port2 } = new MessageChannel();
      frame.addEventListener('load', () => frame.contentWindow?.postMessage(null, '*', [port2]), { once: true });
      body.append(frame);
      return transfer(port1, [port1]);
    },
    show() {
      if (!prepared) return;
      const hadFocus = shown === document.activeElement;
      shown?.remove();
      shown = prepared;
      prepared = undefined;
      shown.inert = false;
      shown.style.opacity = '';
      if (hadFocus) shown.contentDocument?.querySelector('iframe')?.focus();
    },
    clear() {
      shown?.remove();
      prepared?.remove();
      shown = prepared = undefined;
    },
  };
}

let hiddenHolder: HTMLElement | undefined;

/** Inside the window, since a frame that is out of view gets no animation frames. */
export function hiddenScreen(): Screen {
  if (!hiddenHolder) {
    hiddenHolder = Object.assign(document.createElement('div'), { inert: true });
    hiddenHolder.style.cssText = `position: fixed; left: 0; top: 0; ${HIDDEN_SIZE}; z-index: -1; opacity: 0`;
    document.body.append(hiddenHolder);
  }
  return screenIn(hiddenHolder, 'Page being checked');
}
