// Runs the project's own Tailwind. It and its plugins are foreign code, so they run in the Node runtime's sandbox.
import { z } from 'zod';
import { type Bytes, utf8 } from '../../../core/bytes';
import { Failure } from '../../../core/failure';
import { MOUNT, type Path } from '../../../core/path';
import type { Work } from '../../../workspace/workspace';
import { node } from '../../node/node-command';
import { DEFAULT_ENV, machineOf } from '../../shell/machine';
import type { TailwindJob, TailwindOutput } from './job';
import scriptAddress from './tailwind-guest.ts?guest';

const OUTPUT = z.object({ css: z.string(), sources: z.array(z.string()) });

/** `home` is the folder of the project's package.json. */
export async function runTailwind(job: TailwindJob, home: Path, work: Work): Promise<TailwindOutput> {
  const script = await (await fetch(scriptAddress)).text();
  const printed: Bytes[] = [];
  const complaints: Bytes[] = [];
  const code = await node({
    // As tsx, for a config in TypeScript and imports without an extension.
    argv: ['tsx', '--input-type=module', '-e', script],
    cwd: `${MOUNT}/${home}`.replace(/\/$/, ''),
    env: DEFAULT_ENV,
    stdin: utf8(JSON.stringify(job)),
    stdout: (bytes) => printed.push(bytes),
    stderr: (bytes) => complaints.push(bytes),
    signal: AbortSignal.timeout(100_000),
    machine: machineOf(work),
    work,
    shell: async () => 127,
    onGap() {},
  });
  if (code) throw new Failure('invalid', (await new Blob(complaints).text()).trim().slice(-1000));
  // Plugins print their own lines before it.
  const lastLine = (await new Blob(printed).text()).trim().split('\n').at(-1) ?? '';
  return OUTPUT.parse(JSON.parse(lastLine));
}
