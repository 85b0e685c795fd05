// The message box takes over from the one that `app/early-box.ts` showed, and notes its place for the next visit.
import { BOX_PLACE, EARLY_TEXT } from '../../core/returning';
import { setText, useUnsent } from '../../store/chat/composer';

/** Call it in the task that focuses `area`, so that no key falls between the two boxes. Returns how to stop. */
export function takeOverEarlyBox(area: HTMLElement): () => void {
  const typed = sessionStorage.getItem(EARLY_TEXT);
  if (typed) setText([useUnsent.getState().text, typed].filter(Boolean).join('\n\n'));
  sessionStorage.removeItem(EARLY_TEXT);
  document.getElementById(EARLY_TEXT)?.remove();

  function notePlace(): void {
    const { left, right, bottom, width } = (area.parentElement ?? area).getBoundingClientRect();
    const share = (pixels: number) => `${(100 * pixels) / innerWidth}%`;
    if (width)
      localStorage.setItem(BOX_PLACE, `auto ${share(innerWidth - right)} ${innerHeight - bottom}px ${share(left)}`);
  }
  addEventListener('pagehide', notePlace);
  return () => removeEventListener('pagehide', notePlace);
}
