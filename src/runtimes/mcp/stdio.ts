// The way to an MCP server that the runner starts: one JSON message to a line, on its standard streams.
import { deserializeMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { utf8 } from '../../core/bytes';
import { Failure, messageOf } from '../../core/failure';
import type { Runner, Started } from '../native/runner';
import { tooLarge } from './explain';
import { LARGEST_REPLY, type Link } from './link';
import type { Program } from './server';

/** `npx` and `uvx` download the server before its first answer. */
const PATIENCE_MS = 120_000;
const LOG_KEPT = 600;
const NOT_FOUND = 127;

export function stdioLink(program: Program, runner: Runner, onLost: (failure: Failure) => void): Link {
  const stopper = new AbortController();
  const [output, errors] = [new TextDecoder(), new TextDecoder()];
  let started: Started | undefined;
  let hasSpoken = false;
  let line = '';
  let log = '';

  function receive(text: string): void {
    const [first, ...others] = text.split('\n');
    line += first;
    for (const next of others) {
      if (line.length > LARGEST_REPLY) break;
      deliver(line);
      line = next;
    }
    if (line.length <= LARGEST_REPLY) return;
    line = '';
    onLost(tooLarge());
  }

  function deliver(text: string): void {
    try {
      transport.onmessage?.(deserializeMessage(text));
      hasSpoken = true;
    } catch {
      // Many servers print a banner or a log line here.
      keep(`${text}\n`);
    }
  }

  function keep(text: string): void {
    log = (log + text).slice(-LOG_KEPT);
  }

  /** One that never spoke would end the same way again, so its failure is of a kind that is not retried. */
  function ended(code: number): Failure {
    const advice = code === NOT_FOUND ? ' Install it, or give its whole path.' : '';
    const message = `${program.argv[0]} ended with exit code ${code}.${advice}\n${log}`.trim();
    return new Failure(hasSpoken ? 'unknown' : 'invalid', message);
  }

  const transport: Transport = {
    async start() {
      if (!runner.machine) {
        throw new Failure(
          'not_found',
          'This server is a program, and needs the runner. Start Lathe with --native FOLDER.',
        );
      }
      started = runner.start({
        argv: program.argv,
        env: program.env,
        signal: stopper.signal,
        stdout: (bytes) => receive(output.decode(bytes, { stream: true })),
        stderr: (bytes) => keep(errors.decode(bytes, { stream: true })),
      });
      void started.exited
        .then(ended, (error) => new Failure('unknown', messageOf(error)))
        .then((failure) => stopper.signal.aborted || onLost(failure));
    },
    send: async (message) => started?.write(utf8(serializeMessage(message))),
    async close() {
      stopper.abort();
      transport.onclose?.();
    },
  };
  return { transport, patience: PATIENCE_MS };
}
