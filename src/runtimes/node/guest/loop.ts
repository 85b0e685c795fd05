// Node's event loop on top of the worker's: its order of ticks, timers and immediates, and knowing when nothing is left.
import { type AnyFunction, checkFunction } from './errors';

type Task = () => void;

export type Timer = { at: number; order: number; isHeld: boolean; fire: Task };

const { setTimeout: setAlarm, clearTimeout: clearAlarm } = globalThis;
const realNow = performance.now.bind(performance);
let stoppedFor = 0;

/** The clock of timers and of `performance.now`. `Date` keeps real time. */
export const now = (): number => realNow() - stoppedFor;
performance.now = now;

/** For the loader's waits. A browser reads files many times slower than Node, and that must not time a test out. */
export function offTheClock<T>(wait: () => T): T {
  const startedAt = realNow();
  try {
    return wait();
  } finally {
    stoppedFor += realNow() - startedAt;
  }
}

/** Turns in which the browser may still report a rejected promise, before the loop counts as empty. */
const QUIET_TURNS = 3;

export const loopEvents: { error(error: unknown): void; empty(): void } = { error() {}, empty() {} };

/** Latest first, so that the next one is popped. */
const timers: Timer[] = [];
let ticks: Task[] = [];
let completions: Task[] = [];
let immediates: Task[] = [];
/** What is left of the current phase, last first. */
let phase: Task[] = [];
let nextPhase = 0;
let holds = 0;
let quiet = 0;
let isAwake = false;
let alarm: ReturnType<typeof setAlarm> | undefined;

// Each callback gets a turn of the worker's loop to itself, so the promises that it settles run before the next.
const { port1, port2 } = new MessageChannel();
port1.onmessage = turn;

function wake(): void {
  if (!isAwake) port2.postMessage(0);
  isAwake = true;
}

function enqueue(queue: Task[], task: Task): void {
  queue.push(task);
  wake();
}

export function nextTick(callback: AnyFunction, ...args: unknown[]): void {
  checkFunction('callback', callback);
  enqueue(ticks, () => callback(...args));
}

/** Runs `task` where Node runs the callback of a finished operation. */
export const complete = (task: Task): void => enqueue(completions, task);

export const immediately = (task: Task): void => enqueue(immediates, task);

/** Keeps the program alive until `promise` settles. */
export function holding<T>(promise: Promise<T>): Promise<T> {
  holds++;
  return promise.finally(() => {
    holds--;
    wake();
  });
}

function placeOf({ at, order }: Timer): number {
  let [low, high] = [0, timers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const other = timers[middle] as Timer;
    if (other.at > at || (other.at === at && other.order > order)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function addTimer(timer: Timer): void {
  timers.splice(placeOf(timer), 0, timer);
  wake();
}

export function removeTimer(timer: Timer): void {
  const place = placeOf(timer);
  if (timers[place] === timer) timers.splice(place, 1);
  wake();
}

function dueTimers(): Task[] {
  const due: Task[] = [];
  for (const time = now(); (timers.at(-1)?.at ?? Infinity) <= time; ) due.push((timers.pop() as Timer).fire);
  return due;
}

function nextTask(): Task | undefined {
  for (let tried = 0; !phase.length && tried < 3; tried++) {
    if (nextPhase === 0) phase = dueTimers();
    else if (nextPhase === 1) [phase, completions] = [completions, []];
    else [phase, immediates] = [immediates, []];
    phase.reverse();
    nextPhase = (nextPhase + 1) % 3;
  }
  return phase.pop();
}

function guarded(task: Task): void {
  try {
    task();
  } catch (error) {
    loopEvents.error(error);
  }
}

/** Runs `task`, then the ticks that it queued, ahead of any promise. */
export function runTask(task: Task): void {
  guarded(task);
  while (ticks.length) {
    const batch = ticks;
    ticks = [];
    for (const tick of batch) guarded(tick);
  }
  quiet = 0;
  wake();
}

function turn(): void {
  isAwake = false;
  clearAlarm(alarm);
  const isBusy = holds || phase.length || completions.length || immediates.length || timers.some((one) => one.isHeld);
  const task = ticks.length ? () => {} : isBusy && nextTask();
  if (task) runTask(task);
  else if (!isBusy && ++quiet <= QUIET_TURNS) wake();
  else {
    const next = timers.at(-1);
    if (next && isBusy) alarm = setAlarm(turn, Math.ceil(next.at - now()));
    if (!isBusy) loopEvents.empty();
  }
}

export const isIdle = (): boolean =>
  !(holds || ticks.length || completions.length || immediates.length || timers.some((one) => one.isHeld));
