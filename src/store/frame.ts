// Keeps drawing off the agent's path: fast changes reach the screen together, a moment later.

/** A timer rather than an animation frame, which never comes in a hidden tab. */
const FRAME_MS = 60;

/** Steps that follow each other faster than anyone reads are drawn less often, since a new card needs a layout. */
const BURST_MS = 250;

const due = new Map<string, () => void>();
let timer: ReturnType<typeof setTimeout> | undefined;
let messagesDrawnAt = Number.NEGATIVE_INFINITY;

/** Of those with the same `topic`, only the last is drawn. */
export function drawSoon(topic: string, draw: () => void): void {
  due.set(topic, draw);
  timer ??= setTimeout(drawNow, Math.max(FRAME_MS, messagesDrawnAt + BURST_MS - performance.now()));
}

export function drawNow(): void {
  clearTimeout(timer);
  timer = undefined;
  if (due.has('messages')) messagesDrawnAt = performance.now();
  for (const [topic, draw] of due) {
    due.delete(topic);
    draw();
  }
}
