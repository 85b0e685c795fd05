// Has no tools. It lets the page give the executor the one thing that a worker cannot make: a sandboxed frame.
import { provideFrames } from '../../runtimes/sandbox/frames';
import type { ToolSet } from '../set';

export function sandboxSet() {
  return { name: 'sandbox', summary: 'Runs foreign code', tools: [], api: { provideFrames } } satisfies ToolSet;
}
