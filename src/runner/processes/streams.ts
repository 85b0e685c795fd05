// A command's standard streams. Node's own are sockets, which Linux cannot open again by name, so that a script's
// `echo > /dev/stderr` or `cat /dev/stdin` would fail. There, real pipes and a file take their place.
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import type { Bytes } from '../../core/bytes';
import { execute } from '../machine';

type Streams = {
  stdio: ('pipe' | number)[];
  /** The runner's ends, where they are not the child process's own. */
  stdout?: net.Socket;
  stderr?: net.Socket;
  /** Closes the command's ends here, once it has them. */
  handOver(): void;
};

/** Without `input`, standard input is left to Node. */
export async function openStreams(input?: Bytes): Promise<Streams> {
  if (process.platform !== 'linux' || !input) return { stdio: ['pipe', 'pipe', 'pipe'], handOver() {} };
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'lathe-streams-'));
  try {
    const [stdin, ...pipes] = ['stdin', 'stdout', 'stderr'].map((name) => path.join(folder, name)) as [
      string,
      ...string[],
    ];
    fs.writeFileSync(stdin, input);
    await execute('mkfifo', pipes);
    const { O_RDONLY, O_NONBLOCK } = fs.constants;
    const [stdout, stderr] = pipes.map(
      (pipe) => new net.Socket({ fd: fs.openSync(pipe, O_RDONLY | O_NONBLOCK), writable: false }),
    );
    // Some programs, such as rg, read their input only if it is a file or a pipe.
    const stdio = [fs.openSync(input.length ? stdin : os.devNull, 'r'), ...pipes.map((pipe) => fs.openSync(pipe, 'w'))];
    return { stdio, stdout, stderr, handOver: () => stdio.forEach(fs.closeSync) };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
