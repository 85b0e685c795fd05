// Makes what has arrived fit to show while it streams, and into a reply once it is over.
import type { ModelReply, ModelRequest, RawCall, ReplyProgress, Runaway } from '../core/model';
import { type Arriving, type ArrivingCall, isWhole } from './protocols/adapter';
import { dropRepeats, watchForRunaway } from './runaway';
import { objectOr } from './text/literal';
import { splitReply } from './text/split';

const FRAME_MS = 30;

/** A server with a GPU has begun its reply by then. */
const SILENCE_MS = 1500;

type Watch = {
  onProgress(progress: ReplyProgress): void;
  /** In characters. */
  thinkingBudget: number;
  onRunaway(why: Runaway): void;
  /** The status while nothing has arrived. */
  whileSilent?: string;
};

/** Each report reads the whole text again, so reports are spaced out, the more the longer that takes. */
export function startReply(request: ModelRequest, { onProgress, thinkingBudget, onRunaway, whileSilent }: Watch) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let pause = 0;
  let silentStatus: string | undefined;
  const reply: Arriving = {
    text: '',
    thinking: '',
    calls: [],
    changed() {
      timer ??= setTimeout(report, pause);
    },
  };
  const runawayIn = watchForRunaway(reply, thinkingBudget);

  function report() {
    timer = undefined;
    const started = performance.now();
    const { text, thinking, unfinished, calls } = splitReply(reply.text, request, 'streaming');
    const calling = unfinished ?? reply.calls.at(-1)?.name ?? calls.at(-1)?.name;
    const status = reply.status ?? (hasBegun(reply) ? undefined : silentStatus);
    const progress = { text, thinking: reply.thinking + thinking, calling, status };
    const runaway = reply.ending ? undefined : runawayIn(progress);
    pause = Math.max(FRAME_MS, 20 * (performance.now() - started));
    onProgress(progress);
    if (runaway) onRunaway(runaway);
  }

  const silence = setTimeout(() => {
    silentStatus = whileSilent;
    if (whileSilent && !hasBegun(reply)) reply.changed();
  }, SILENCE_MS);
  const stopReporting = () => {
    clearTimeout(timer);
    clearTimeout(silence);
  };
  return { reply, stopReporting };
}

export const hasBegun = ({ text, thinking, calls }: Arriving): boolean => Boolean(text || thinking || calls.length);

/** The reply as far as it had come when Lathe hung up. */
export function finishRunaway(reply: Arriving, request: ModelRequest, runaway: Runaway): ModelReply {
  dropRepeats(reply);
  return { ...finishReply({ ...reply, ending: 'cut', carry: undefined }, request), runaway };
}

export function finishReply(reply: Arriving, request: ModelRequest): ModelReply {
  const cut = reply.ending === 'cut';
  const written = splitReply(reply.text, request, cut ? 'cut' : 'whole');
  const native = request.tools.length
    ? reply.calls.filter((call) => call.name && (!cut || isWhole(call.arguments)))
    : [];
  // A server that found calls may leave their text in the content too.
  const missed = written.calls.filter((call) => !native.some((one) => isSame(one, call)));
  const taken = new Set<string>();
  const calls = [...native, ...missed].map(({ id: given, name, arguments: input }: ArrivingCall): RawCall => {
    const id = given && !taken.has(given) ? given : newId();
    taken.add(id);
    // Some servers pass on the model's JSON with its faults.
    return { id, name, arguments: typeof input === 'string' && !isWhole(input) ? objectOr(input) : input };
  });
  return {
    text: written.text,
    thinking: reply.thinking + written.thinking,
    calls,
    cutOff: cut || written.unfinished !== undefined,
    usage: reply.usage,
    carry: reply.carry,
  };
}

function isSame(native: ArrivingCall, written: ArrivingCall): boolean {
  const flat = (input: unknown) => {
    const value = typeof input === 'string' && isWhole(input) ? JSON.parse(input) : input || {};
    return JSON.stringify(Object.entries(value).map(String).sort());
  };
  return native.name === written.name && flat(native.arguments) === flat(written.arguments);
}

/** Nine letters and digits: Mistral's templates take no other form. */
const newId = () => crypto.randomUUID().replace('-', '').slice(0, 9);
