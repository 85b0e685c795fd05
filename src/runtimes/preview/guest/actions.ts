// Clicks, types and presses keys as a person would, on controls named by their labels.
import { someOf } from '../../../core/format';
import type { Action } from '../protocol';
import { say } from './console';
import { type Control, isDisabled, survey, tidy } from './outline';

const FIELDS =
  'textarea, select, input:not([type=submit], [type=button], [type=checkbox], [type=radio]), [contenteditable]';
const BUBBLING = { bubbles: true, cancelable: true, composed: true };
const KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, ' ': 32, End: 35, Home: 36, Delete: 46 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 },
};

/** The frame takes no focus, which would leave the person's hands, so this stands in for it. */
let focused: Element | undefined;

const quoted = (controls: Control[]) => someOf([...new Set(controls.map(({ label }) => `"${label}"`))], 20);

function find(target: string, wantsField: boolean): Element {
  const { controls: all, texts } = survey();
  const controls = wantsField ? all.filter(({ element }) => element.matches(FIELDS)) : all;
  // Models also copy the whole of `[button "Add"]`.
  const wanted = tidy(/^\[?\w* ?"(.*?)"/.exec(target)?.[1] ?? target).toLowerCase();
  const nameOf = ({ label, ordinal }: Control) => `${label.toLowerCase()} #${ordinal}`;
  const exact = controls.find((control) => control.label.toLowerCase() === wanted || nameOf(control) === wanted);
  if (exact) return exact.element;

  const textOf = (element: Element) => tidy(element.textContent).toLowerCase();
  const plain = wantsField ? undefined : texts.find((element) => textOf(element) === wanted);
  if (plain) return plain;

  const partial = controls.filter(({ label }) => label.toLowerCase().includes(wanted));
  if (partial.length > 1) throw new Error(`"${target}" fits several controls: ${quoted(partial)}. Name one in full.`);
  if (partial[0]) return partial[0].element;
  const kind = wantsField ? 'field' : 'control';
  const offer = controls.length ? `The ${kind}s are ${quoted(controls)}.` : `The page has no ${kind}s.`;
  throw new Error(`No visible ${kind} is labelled "${target}". ${offer}`);
}

function moveFocus(element: Element): void {
  if (element === focused) return;
  focused?.dispatchEvent(new FocusEvent('blur'));
  focused?.dispatchEvent(new FocusEvent('focusout', BUBBLING));
  focused = element;
  element.dispatchEvent(new FocusEvent('focus'));
  element.dispatchEvent(new FocusEvent('focusin', BUBBLING));
}

function click(element: Element): void {
  element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  const at = { clientX: x + width / 2, clientY: y + height / 2 };
  const details = { ...BUBBLING, ...at, view: window, detail: 1, pointerId: 1, pointerType: 'mouse', isPrimary: true };
  const fire = (...types: string[]) => {
    for (const type of types) element.dispatchEvent(new PointerEvent(type, details));
  };
  fire('pointerover', 'mouseover', 'pointerdown', 'mousedown');
  moveFocus(element);
  fire('pointerup', 'mouseup', 'click');
}

/** Replaces what the field holds. */
function type(element: Element, text: string): void {
  if (element.matches('[readonly]')) throw new Error('That field is read-only.');
  moveFocus(element);
  if (element instanceof HTMLSelectElement) {
    const options = [...element.options];
    const option = options.find(({ label, value }) => [label.toLowerCase(), value].includes(text.toLowerCase()));
    if (!option) throw new Error(`There is no option "${text}". Choose from: ${options.map(({ label }) => label)}.`);
    option.selected = true;
  } else if ('value' in element) {
    // React watches the element's own setter, and ignores an event that follows it.
    Reflect.set(Object.getPrototypeOf(element), 'value', text, element);
  } else element.textContent = text;
  element.dispatchEvent(new InputEvent('input', { ...BUBBLING, data: text, inputType: 'insertText' }));
  element.dispatchEvent(new KeyboardEvent('keyup', { ...BUBBLING, key: text.at(-1) }));
  element.dispatchEvent(new Event('change', BUBBLING));
}

/** `keys` is like `Enter` or `Control+K`. */
function press(element: Element, keys: string): void {
  const [given = keys, ...modifiers] = keys.split(/\+(?!$)/).reverse();
  const spelled = given
    .replace(/^space$/i, ' ')
    .replace(/^esc$/i, 'Escape')
    .replace(/^return$/i, 'Enter');
  const isSpelled = (name: string) =>
    [spelled, `Arrow${spelled}`].some((one) => one.toLowerCase() === name.toLowerCase());
  const key = Object.keys(KEY_CODES).find(isSpelled) ?? spelled;
  const holds = (name: RegExp) => modifiers.some((modifier) => name.test(modifier));
  const keyCode = KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0);
  const code = key
    .replace(/^[a-z]$/i, `Key${key.toUpperCase()}`)
    .replace(/^\d$/, 'Digit$&')
    .replace(' ', 'Space');
  const held = { ctrlKey: holds(/^c(on)?tro?l$/i), shiftKey: holds(/^shift$/i), altKey: holds(/^alt$/i) };
  const details = { ...BUBBLING, ...held, metaKey: holds(/^(meta|cmd)$/i), key, code, keyCode, which: keyCode };
  const fire = (name: string, charCode = 0) => element.dispatchEvent(new KeyboardEvent(name, { ...details, charCode }));

  moveFocus(element);
  const isCharacter = key.length === 1 || key === 'Enter';
  if (fire('keydown') && (!isCharacter || fire('keypress', keyCode))) actByDefault(element, key);
  fire('keyup');
}

/** What the browser does for a real key, and not for one that a script sends. */
function actByDefault(element: Element, key: string): void {
  if (key === 'Escape') document.querySelector<HTMLDialogElement>('dialog:modal')?.requestClose();
  else if (key === 'Enter' && element instanceof HTMLInputElement && element.matches(FIELDS)) {
    const button = element.form?.querySelector('button:not([type=button], [type=reset]), input[type=submit]');
    if (button instanceof HTMLElement) button.click();
    else element.form?.requestSubmit();
  } else if (
    (key === 'Enter' || key === ' ') &&
    element.matches('a, button, summary, input') &&
    !element.matches(FIELDS)
  ) {
    (element as HTMLElement).click();
  }
}

function perform({ action, target, text }: Action): void {
  const stillFocused = focused?.isConnected ? focused : document.body;
  // With no text, the target of a key press is the key.
  if (action === 'press' && (!text || !target.trim())) {
    press(stillFocused, text || target);
    return;
  }
  const element =
    action === 'press' && /^(page|body|window|document)$/i.test(target)
      ? document.body
      : find(target, action === 'type');
  if (isDisabled(element)) throw new Error(`"${target}" is disabled.`);
  if (action === 'click') click(element);
  else if (action === 'type') type(element, text ?? '');
  else press(element, text ?? '');
}

/** The browser tells a person in a bubble why it does not send a form, which no report would show. */
function tellOfInvalid({ target }: Event): void {
  const control = survey().controls.find(({ element }) => element === target);
  if (!control || !('validationMessage' in control.element)) return;
  say('warning', `The field "${control.label}" is not valid: ${control.element.validationMessage}`);
}

export function act(action: Action): void {
  addEventListener('invalid', tellOfInvalid, true);
  try {
    perform(action);
  } finally {
    removeEventListener('invalid', tellOfInvalid, true);
  }
}
