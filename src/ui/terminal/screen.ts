// One terminal drawn with xterm.js. It outlives its place in the panel, so that a hidden tab keeps its output.
import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { type IMarker, type ITheme, Terminal } from '@xterm/xterm';
import { isTyping, type Screen, type Summary, selectText, type } from '../../store/terminal/terminals';
import { useTheme } from '../../store/theme';

const views = new Map<string, { xterm: Terminal; fit: FitAddon; element: HTMLElement }>();

export function openScreen({ id, kind }: Summary): Screen {
  const isOwn = kind === 'person';
  const xterm = new Terminal({
    convertEol: true,
    cursorInactiveStyle: isOwn ? 'outline' : 'none',
    fontFamily: getComputedStyle(document.body).getPropertyValue('--mono'),
    fontSize: 12,
    lineHeight: 1.25,
    minimumContrastRatio: 4.5,
    screenReaderMode: true,
    scrollback: 10_000,
    theme: themeOfPage(),
    // Output comes from project code, and must not be able to open pages.
    linkHandler: { activate() {} },
  });
  const fit = new FitAddon();
  xterm.loadAddon(fit);
  xterm.onData((input) => type(id, input));
  xterm.onSelectionChange(() => selectText(xterm.getSelection()));
  xterm.attachCustomKeyEventHandler((event) => !isForBrowser(event, id, xterm));
  if (!isOwn) xterm.write('\x1b[?25l');
  const unsubscribe = useTheme.subscribe(() => {
    xterm.options.theme = themeOfPage();
  });
  views.set(id, { xterm, fit, element: Object.assign(document.createElement('div'), { className: 'terminal-fit' }) });

  // Drawing a prompt depends on where the cursor is, which is known only once earlier writes have been parsed.
  let queue = Promise.resolve();
  let promptLine: IMarker | undefined;
  const inTurn = (text: () => string) => {
    queue = queue.then(() => new Promise((resolve) => xterm.write(text(), resolve)));
  };
  const write = (text: string) =>
    inTurn(() => {
      promptLine?.dispose();
      return text;
    });
  const hasPrompt = () => promptLine && !promptLine.isDisposed;
  return {
    write,
    clear: () => write('\x1b[2J\x1b[3J\x1b[H'),
    drawPrompt(before, after) {
      inTurn(() => (!hasPrompt() && xterm.buffer.active.cursorX ? '\n' : ''));
      inTurn(() => {
        if (!hasPrompt()) promptLine = xterm.registerMarker();
        const { baseY, cursorY } = xterm.buffer.active;
        const up = baseY + cursorY - (promptLine?.line ?? baseY + cursorY);
        // Erasing a whole line would take the marker with it, so the first cell is overwritten instead.
        return `${up > 0 ? `\x1b[${up}A` : ''}\r\x1b[0m \x1b[J\r${before}${after && `\x1b7${after}\x1b8`}`;
      });
    },
    dispose() {
      unsubscribe();
      views.delete(id);
      xterm.dispose();
    },
  };
}

/** Shows a terminal in `place` until the returned function is called. */
export function attach(id: string, place: HTMLElement): () => void {
  const view = views.get(id);
  if (!view) return () => {};
  const { xterm, fit, element } = view;
  place.append(element);
  if (!xterm.element) {
    xterm.open(element);
    takeInsertedText(xterm);
  }
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(place);
  return () => {
    observer.disconnect();
    element.remove();
  };
}

/** For screen readers, xterm.js ignores text that comes without a key, as from an emoji picker or dictation. */
function takeInsertedText(xterm: Terminal): void {
  const { textarea } = xterm;
  let isFromKey = false;
  // It takes a key's own text, and what an input method types under the code 229.
  textarea?.addEventListener('keydown', ({ keyCode }) => (isFromKey = keyCode === 229), true);
  textarea?.addEventListener('keypress', () => (isFromKey = true), true);
  textarea?.addEventListener('keyup', () => (isFromKey = false), true);
  textarea?.addEventListener('beforeinput', ({ inputType, data }) => {
    if (inputType === 'insertText' && data && !isFromKey) xterm.input(data);
    isFromKey = false;
  });
}

export const focusTerminal = (id: string): void => views.get(id)?.xterm.focus();

/** Copy, paste, the app's shortcuts, and the Tab that leaves the terminal. */
function isForBrowser({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent, id: string, xterm: Terminal): boolean {
  if (key === 'Tab') return shiftKey || !isTyping(id);
  if (!ctrlKey || key.length > 1) return metaKey;
  // With Caps Lock on, it is a capital.
  const letter = key.toLowerCase();
  return shiftKey || (letter === 'c' ? xterm.hasSelection() : !'adeluw'.includes(letter));
}

/** xterm.js cannot read CSS variables, so the tokens are resolved through an element. */
function themeOfPage(): ITheme {
  const probe = document.body.appendChild(document.createElement('span'));
  const color = (token: string) => {
    probe.style.color = `var(--${token})`;
    return getComputedStyle(probe).color;
  };
  const theme = {
    background: color('bg'),
    foreground: color('text'),
    cursor: color('accent'),
    cursorAccent: color('bg'),
    selectionBackground: color('border-strong'),
    red: color('danger'),
    green: color('ok'),
    yellow: color('warning'),
    blue: color('info'),
    cyan: color('accent'),
  };
  probe.remove();
  return theme;
}
