// `<use>` takes only files of the page's own origin, and this page has none. So the file is copied into the page.
import { serve } from './host';
import { isOk } from './resources';

const fetched = new Map<string, Promise<void>>();

export const sprites = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
sprites.setAttribute('style', 'position: absolute; width: 0; height: 0; overflow: hidden');
sprites.setAttribute('aria-hidden', 'true');

/** Resolves to the fragment that now names the same shape. */
export async function inlineSprite({ href, hash }: URL): Promise<string> {
  const [url = href] = href.split('#');
  const copy = async () => {
    const served = await serve({ url, use: 'data' });
    if (!isOk(served)) return;
    sprites.append(new DOMParser().parseFromString(await served.body.text(), 'image/svg+xml').documentElement);
    attachSprites();
  };
  const copied = fetched.get(url) ?? copy();
  fetched.set(url, copied);
  await copied;
  return hash;
}

/** Outside the body, where no selector of the page expects another child. */
export function attachSprites(): void {
  if (sprites.firstChild && !sprites.isConnected) document.documentElement.append(sprites);
}
