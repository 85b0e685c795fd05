// A chat as a file: Markdown to read, and JSON to bring back.
import { z } from 'zod';
import type { Call, Message } from './chat';
import { Failure, failureText } from './failure';

const KIND = 'lathe-chat';
const VERSION = 1;
const PLAN = 'propose_plan';

const image = z.object({ mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']), data: z.base64() });
const index = z.int().nonnegative();

const plainCall = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  summary: z.string(),
  state: z.enum(['validating', 'queued', 'asking', 'running', 'in-review', 'done', 'failed', 'rejected', 'cancelled']),
  ms: z.number().optional(),
  result: z.string().optional(),
  partial: z.boolean().optional(),
});

const replyWith = <OneCall extends z.ZodType>(one: OneCall) =>
  z.object({ role: z.literal('assistant'), text: z.string(), thinking: z.string(), calls: z.array(one) });

const onlyReplies = (steps: unknown) =>
  Array.isArray(steps) ? steps.filter((one) => one?.role === 'assistant') : steps;

// What a card shows besides its result: of the input a plan's steps, and a delegate's replies.
const call = plainCall.extend({
  input: z
    .object({ steps: z.array(z.string()) })
    .optional()
    .catch(undefined),
  steps: z.preprocess(onlyReplies, z.array(replyWith(plainCall)).optional()),
});

// Drafts, sightings and signed thinking belong to the folder and the server where the chat took place: they stay behind.
const message = z.discriminatedUnion('role', [
  z.object({
    role: z.literal('user'),
    text: z.string(),
    attachments: z.array(z.object({ label: z.string(), text: z.string() })),
    images: z.array(image),
    mentionedImages: index.optional(),
  }),
  replyWith(call),
  z.object({
    role: z.literal('note'),
    forModel: z.string().optional(),
    forPerson: z.string().optional(),
    level: z.enum(['warning', 'error']).optional(),
  }),
  z.object({ role: z.literal('briefing'), instructions: z.string(), map: z.string() }),
  z.object({
    role: z.literal('compaction'),
    from: index,
    summary: z.string(),
    pinned: z.array(index),
    wholeFrom: index,
    squeezed: z.object({ index, limit: z.number().min(100) }).optional(),
  }),
]);

const file = z.object({
  kind: z.literal(KIND),
  version: z.literal(VERSION),
  title: z.string(),
  messages: z.array(message),
});

export const toJson = (title: string, messages: readonly Message[]): string =>
  JSON.stringify(file.parse({ kind: KIND, version: VERSION, title, messages }), null, 2);

const CANCELLED = failureText({ type: 'cancelled', message: 'The chat was exported before this call ended.' });

function ended({
  state,
  result,
  partial,
  input,
  steps,
  ...rest
}: Partial<z.infer<typeof call>> & z.infer<typeof plainCall>): Call {
  // A file that has no input still has the arguments as the model wrote them.
  const plan = rest.name === PLAN ? (input ?? call.shape.input.parse(rest.arguments)) : undefined;
  const head = {
    ...rest,
    ...(plan && { tool: PLAN, input: plan }),
    ...(steps && { steps: steps.map((step) => ({ ...step, calls: step.calls.map(ended) })) }),
  };
  if (result !== undefined && state === 'done') return { ...head, state, result, partial };
  if (result !== undefined && (state === 'failed' || state === 'rejected')) return { ...head, state, result };
  return { ...head, state: 'cancelled', result: result ?? CANCELLED };
}

/** Nothing in an imported chat can run or reach review: calls that had not ended are cancelled. */
export function fromJson(text: string): { title: string; messages: Message[] } {
  const refuse = (why: string) => new Failure('invalid', `This is not a chat that Lathe can import: ${why}`);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw refuse('it is not JSON. Choose a file made by Export as JSON.');
  }
  const parsed = file.safeParse(data);
  if (!parsed.success) {
    const { path = [], message: fault } = parsed.error.issues[0] ?? {};
    if (path[0] === 'version') throw refuse('it was exported by a newer version. Update Lathe.');
    throw refuse(`${path.join('.') || 'the file'}: ${fault}. Choose a file made by Export as JSON.`);
  }
  const messages = parsed.data.messages.map((one, at): Message => {
    if (one.role === 'user') return { ...one, sightings: [] };
    if (one.role === 'compaction' && Math.max(one.from, one.wholeFrom) > at)
      throw refuse(`message ${at} points past itself.`);
    if (one.role !== 'assistant') return one;
    return { ...one, calls: one.calls.map(ended) };
  });
  return { title: parsed.data.title, messages };
}

/** The fence is longer than any run of backticks inside. */
function fenced(text: string, language = ''): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${language}\n${text}\n${fence}`;
}

export function toMarkdown(title: string, messages: readonly Message[]): string {
  const callLines = ({ name, arguments: given, state, result }: Call) => [
    `**${name}** (${state})`,
    fenced(JSON.stringify(given, null, 2), 'json'),
    result && fenced(result),
  ];
  const blocks = messages.flatMap((one) => {
    if (one.role === 'user') return ['## You', one.text, ...one.attachments.map(({ label }) => `Attached: ${label}`)];
    if (one.role === 'assistant') return ['## Lathe', one.text, ...one.calls.flatMap(callLines)];
    return one.role === 'note' && one.forPerson ? [`> ${one.forPerson}`] : [];
  });
  return `${[`# ${title}`, ...blocks].filter(Boolean).join('\n\n')}\n`;
}
