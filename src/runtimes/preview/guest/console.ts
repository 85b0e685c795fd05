// Passes on what the page logs and throws, at a rate that a flood cannot raise.
import { ORIGIN, type Said } from '../protocol';
import { host, later } from './host';
import { writtenAs } from './resources';

const MOST_A_SECOND = 100;
const LONGEST_TEXT = 2000;

/** By level, so that a flood of logs hides no error. */
const spent = new Map<Said['level'], number>();

function endSecond(): void {
  const dropped = [...spent.values()].reduce((sum, count) => sum + Math.max(0, count - MOST_A_SECOND), 0);
  spent.clear();
  if (dropped) void host.say({ level: 'warning', text: 'The page floods the console, so messages were dropped.' });
}

/** `describe` is called only for what is passed on. */
function passOn(level: Said['level'], describe: () => Omit<Said, 'level'>): void {
  if (!spent.size) later(endSecond, 1000);
  const count = (spent.get(level) ?? 0) + 1;
  spent.set(level, count);
  if (count > MOST_A_SECOND) return;
  const { text, stack } = describe();
  const named = (part: string) => part.replace(/blob:null\/[\w-]+/g, (address) => writtenAs(address)?.url ?? address);
  void host.say({ level, text: named(text.slice(0, LONGEST_TEXT)), stack: stack && named(stack) });
}

export const say = (level: Said['level'], text: string): void =>
  passOn(level, () => ({ text, stack: new Error().stack }));

function show(value: unknown): string {
  try {
    if (value instanceof Element) return `<${value.localName}>`;
    const isPlain = typeof value === 'object' && !(value instanceof Error || value instanceof RegExp);
    return isPlain ? JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

function format([first, ...rest]: unknown[]): string {
  const fill = (mark: string) => {
    if (!rest.length) return mark;
    const value = rest.shift();
    return mark === '%c' ? '' : show(value);
  };
  const head = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, fill) : show(first);
  return [head, ...rest.map(show)].join(' ');
}

const stackOf = (value: unknown) => (value instanceof Error ? value.stack : undefined);

export function captureConsole(): void {
  Error.stackTraceLimit = 40;
  const levels = { log: 'log', info: 'log', dir: 'log', table: 'log', warn: 'warning', error: 'error' } as const;
  for (const [method, level] of Object.entries(levels)) {
    const write = (...values: unknown[]) =>
      passOn(level, () => ({ text: format(values), stack: `${values.map(stackOf).join('\n')}\n${new Error().stack}` }));
    Object.assign(console, { [method]: write });
  }
  console.debug = () => {};
  console.assert = (holds, ...values) => holds || console.error('Assertion failed:', ...values);

  // The frame may open no dialog, which would block Lathe too.
  const answering =
    <T>(name: string, answer: (initial?: string) => T) =>
    (message = '', initial?: string) => {
      say('log', `${name}: ${message}`);
      return answer(initial);
    };
  window.alert = answering('alert', () => undefined);
  window.confirm = answering('confirm, answered OK', () => true);
  window.prompt = answering('prompt, answered OK', (initial) => initial ?? '');
}

/** Call it after `document.open`, which drops listeners. */
export function listenForErrors(): void {
  addEventListener('error', ({ error, message, filename, lineno, colno }) => {
    const text = error instanceof Error ? String(error) : message;
    passOn('error', () => ({ text, stack: `${stackOf(error)}\n    at ${filename}:${lineno}:${colno}` }));
  });
  addEventListener('unhandledrejection', ({ reason }) =>
    passOn('error', () => ({ text: `Unhandled rejection: ${show(reason)}`, stack: stackOf(reason) })),
  );
  addEventListener('securitypolicyviolation', ({ effectiveDirective: directive, blockedURI: address }) => {
    // Images, styles and fonts are asked for again, through the executor.
    if (/^(img|style|font|media|manifest|default)-src|^(base-uri|form-action)/.test(directive)) return;
    const kind = directive.replace(/-src.*/, '').replace('connect', 'connection');
    // Of a frame's address the browser tells only the origin, or nothing.
    const named = address.replace(`${ORIGIN}/`, '');
    const text = named ? `${named}: a preview cannot open this ${kind}` : `A preview cannot open a ${kind}`;
    passOn('request', () => ({ text }));
  });
}
