// Stands between the app and a model server, and keeps all that passes. The figures of a run come from this record.
import { buffer } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { listen } from '../bin/server.js';

const CHAT = /\/(api\/chat|chat\/completions)$/;
const CHANGING = /edit|write|create|replace/i;

/** How long the app is given to end a kept reply at the place where it ended it before. */
const SAME_END_MS = 3000;

/**
 * `mayAsk` is consulted before each chat request; one that it refuses is never answered. `replies` is the cache. An
 * exchange that it answered has `savedMs`, the time that the server once took.
 */
export async function recordServer(origin, key, replies) {
  const recorder = { exchanges: [], mayAsk: () => true };

  async function relay(request, response) {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', '*');
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const exchange = CHAT.test(request.url) ? { request: JSON.parse(body), stream: '' } : undefined;
    if (exchange && !recorder.mayAsk()) return;
    if (exchange) recorder.exchanges.push(exchange);
    const stop = new AbortController();
    response.on('close', () => stop.abort());
    const kept = exchange && replies.get(exchange.request);
    if (kept) return replay(kept, exchange, response, stop.signal);

    const started = Date.now();
    const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
    const answer = await fetch(origin + request.url, { method: request.method, headers, body, signal: stop.signal });
    const type = answer.headers.get('content-type') ?? 'text/plain';
    response.writeHead(answer.status, { 'content-type': type });
    let whole = false;
    try {
      for await (const text of answer.body.pipeThrough(new TextDecoderStream())) {
        if (exchange) exchange.stream += text;
        response.write(text);
      }
      whole = true;
      response.end();
    } finally {
      if (exchange && answer.ok)
        replies.put(exchange.request, { type, stream: exchange.stream, ms: Date.now() - started, whole });
    }
  }

  async function replay({ type, stream, ms, whole }, exchange, response, ended) {
    Object.assign(exchange, { stream, savedMs: ms });
    response.writeHead(200, { 'content-type': type }).write(stream);
    if (whole) return response.end();
    await pause(SAME_END_MS, null, { signal: ended });
    // The app now wants more of this reply. It tries again when the connection breaks, and then the server is asked.
    replies.forget(exchange.request);
    recorder.exchanges.splice(recorder.exchanges.indexOf(exchange), 1);
    response.destroy();
  }

  return Object.assign(
    recorder,
    await listen((request, response) => relay(request, response).catch(() => response.destroy())),
  );
}

/** Each step as what the model was newly told and what it wrote. */
export function stepsOf(exchanges) {
  return exchanges.map(({ request: { messages }, stream }) => {
    const events = stream.split('\n').flatMap((line) => {
      try {
        return JSON.parse(line.replace(/^data: /, ''));
      } catch {
        return [];
      }
    });
    const deltas = events.map((event) => event.message ?? event.choices?.[0]?.delta ?? {});
    const { usage, prompt_eval_count, eval_count, error } = events.at(-1) ?? {};
    const last = messages.findLastIndex(({ role }) => role === 'assistant');
    return {
      told: messages.slice(last + 1),
      results: resultsOf(messages[last], messages.slice(last + 1)),
      text: deltas.map(({ content }) => content ?? '').join(''),
      calls: deltas
        .flatMap(({ tool_calls }) => tool_calls ?? [])
        .map(({ function: call = {} }) => (call.name ? `\n${call.name} ` : '') + asText(call.arguments))
        .join(''),
      input: usage?.prompt_tokens ?? prompt_eval_count ?? 0,
      output: usage?.completion_tokens ?? eval_count ?? 0,
      error,
    };
  });
}

const asText = (value = '') => (typeof value === 'string' ? value : JSON.stringify(value));

/** Calls with the type of their failure, if any, whether they were native or written as text. */
function resultsOf(reply, told) {
  const written = [...asText(reply?.content).matchAll(/<tool_call>\n<function=(.+)>/g)].map(([, name]) => name);
  const names = reply?.tool_calls?.map((call) => call.function.name) ?? written;
  const results = told.flatMap(({ role, content }) =>
    role === 'tool' ? content : asText(content).split('<tool_response>\n').slice(1),
  );
  return results.map((text, at) => ({
    name: names[at] ?? '',
    failure: /^\{"success":false,"error":\{"type":"(\w+)"/.exec(text)?.[1],
    text,
  }));
}

export function figuresOf(steps) {
  const failed = steps.flatMap(({ results }) => results).filter(({ failure }) => failure);
  const isMalformed = ({ text }) => /no tool|unknown tool|is missing|JSON|\. Call \w+\(/i.test(text);
  const sum = (key) => steps.reduce((all, step) => all + step[key], 0);
  return {
    malformedCalls: failed.filter(isMalformed).length,
    failedEdits: failed.filter((result) => !isMalformed(result) && CHANGING.test(result.name)).length,
    steps: steps.length,
    tokensIn: sum('input'),
    tokensOut: sum('output'),
  };
}

export const transcriptOf = (steps) =>
  steps
    .flatMap(({ told, text, calls, error }) => [
      ...told.map(({ role, content }) => `--- ${role}\n${asText(content)}`),
      `--- model\n${text}${calls}${error ? `\n(error: ${asText(error)})` : ''}`,
    ])
    .join('\n\n');
