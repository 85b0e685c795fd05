// A picture of what is in view. A page cannot photograph itself, so a copy of it is drawn instead.
import { createContext, domToCanvas } from 'modern-screenshot';
import type { Image } from '../../../core/model';

const isPainted = (colour: string) => colour !== 'rgba(0, 0, 0, 0)';

/** The colour behind the whole window, which the root or the body lends it. */
function canvasColour(): string {
  const root = getComputedStyle(document.documentElement);
  const lent = [root.backgroundColor, getComputedStyle(document.body).backgroundColor].find(isPainted);
  const schemes = root.colorScheme;
  const isDark = /dark/.test(schemes) && (!/light/.test(schemes) || matchMedia('(prefers-color-scheme: dark)').matches);
  return lent ?? (isDark ? '#121212' : '#fff');
}

export async function screenshot(): Promise<Image> {
  const context = await createContext(document.documentElement, {
    width: innerWidth,
    height: innerHeight,
    backgroundColor: canvasColour(),
    timeout: 5000,
    features: { restoreScrollPosition: true },
    autoDestruct: true,
  });
  // It reads default styles from a frame, and here any frame is of another origin. With an unattached one it copies all.
  context.sandbox = document.createElement('iframe');
  const canvas = await domToCanvas(context);
  return { mediaType: 'image/jpeg', data: canvas.toDataURL('image/jpeg', 0.85).replace(/^.*?,/, '') };
}
