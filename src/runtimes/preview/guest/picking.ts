// Lets the person point at an element, and reports its markup and where it was written.
import { SOURCE_ATTRIBUTE } from '../protocol';
import { host } from './host';
import { writtenAs } from './resources';

const LONGEST_MARKUP = 4000;
const MUTED = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'dblclick'];

const highlight = document.createElement('div');
highlight.popover = 'manual';
highlight.style.cssText =
  'all: initial; position: fixed; pointer-events: none; background: #f2a66533; outline: 2px solid #a8480b; outline-offset: -1px';
const cursor = new CSSStyleSheet();
cursor.replaceSync('* { cursor: crosshair !important }');

let isPicking = false;

export function setPicking(wanted: boolean): void {
  isPicking = wanted;
  highlight.remove();
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== cursor);
  document.adoptedStyleSheets = wanted ? [...others, cursor] : others;
}

function elementOf(event: Event): Element | undefined {
  const element = event.composedPath().find((node) => node instanceof Element);
  // Nobody means one stroke of an icon.
  return element?.closest('svg') ?? element;
}

function point(event: Event): void {
  const box = elementOf(event)?.getBoundingClientRect();
  if (!box) return;
  for (const side of ['left', 'top', 'width', 'height'] as const) highlight.style[side] = `${box[side]}px`;
  if (!highlight.isConnected) document.documentElement.appendChild(highlight).showPopover();
}

function describe(element: Element) {
  const whole = element.outerHTML
    .replace(new RegExp(` ${SOURCE_ATTRIBUTE}="[^"]*"`, 'g'), '')
    .replace(/blob:null\/[\w-]+/g, (address) => writtenAs(address)?.text ?? address);
  const markup = whole.length > LONGEST_MARKUP ? `${whole.slice(0, LONGEST_MARKUP)}…` : whole;
  const [firstClass] = element.classList;
  const name = element.localName + (element.id ? `#${element.id}` : firstClass ? `.${firstClass}` : '');
  return { name, markup, source: element.getAttribute(SOURCE_ATTRIBUTE) ?? '' };
}

function finish(element?: Element): void {
  setPicking(false);
  void host.picked(element ? describe(element) : null);
}

/** Call it after `document.open` and before any other listener, so that the page hears nothing of a pick. */
export function listenForPicks(): void {
  const takeOver = (type: string, act?: (event: Event) => void) => {
    const listener = (event: Event) => {
      if (!isPicking) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      act?.(event);
    };
    addEventListener(type, listener, true);
  };
  for (const type of MUTED) takeOver(type);
  takeOver('pointermove', point);
  takeOver('click', (event) => finish(elementOf(event)));
  addEventListener('keydown', ({ key }) => isPicking && key === 'Escape' && finish(), true);
}
