// Keeps drawing off the agent's path: fast changes reach the screen together, a moment later.

/** A timer rather than an animation frame, which never comes in a hidden tab. */
const FRAME_MS = 60;

const due = new Map<string, () => void>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** Of those with the same `topic`, only the last is drawn. */
export function drawSoon(topic: string, draw: () => void): void {
  due.set(topic, draw);
  timer ??= setTimeout(drawNow, FRAME_MS);
}

export function drawNow(): void {
  clearTimeout(timer);
  timer = undefined;
  for (const [topic, draw] of due) {
    due.delete(topic);
    draw();
  }
}
