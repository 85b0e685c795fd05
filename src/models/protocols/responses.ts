// OpenAI's Responses API, the only one of its two in which current models both reason and call tools.
import type OpenAI from 'openai';
import { ModelError, type ModelRequest } from '../../core/model';
import { failureOf } from '../errors';
import { type Arriving, type ArrivingCall, asFunction, type Dialect, type Target, thinkingLevelOf } from './adapter';
import { clientFor, streamFailure } from './openai-client';
import { type KeptItem, toInput } from './responses-request';

/** Each optional field, with the words in which it is refused. Models differ, and the list of models does not say how. */
const REFUSALS = [
  ['temperature', /temperature/],
  ['summary', /reasoning\.summary|reasoning summaries/],
  ['none', /'none' is not supported/],
  ['effort', /reasoning\.effort|'(?:low|medium|high)' is not supported/],
  ['include', /encrypted content is not supported/i],
] as const;

export function responses({ server, model, settings }: Target): Dialect {
  const client = clientFor(server);
  const protocol = `responses ${server.url} ${model.name}`;
  const refused = new Set<(typeof REFUSALS)[number][0]>();

  function reasoningFor(request: ModelRequest): OpenAI.Reasoning | undefined {
    const level = refused.has('effort') ? undefined : thinkingLevelOf(settings, request);
    const effort = level === 'off' ? (refused.has('none') ? 'low' : 'none') : level;
    const summary = refused.has('summary') ? undefined : 'auto';
    return effort || summary ? { effort, summary } : undefined;
  }

  return {
    async stream({ request, signal, reply }) {
      // Left unsaid, `strict` would make every optional argument a required one.
      const tools = request.tools.map((tool) => ({ type: 'function' as const, ...asFunction(tool), strict: false }));
      try {
        const events = await client.responses.create(
          {
            model: model.name,
            instructions: request.system,
            input: toInput(request.messages, protocol),
            tools: tools.length ? tools : undefined,
            // Nothing is kept at the host, so the reasoning comes back encrypted, to be sent with the next request.
            store: false,
            include: refused.has('include') ? undefined : ['reasoning.encrypted_content'],
            reasoning: reasoningFor(request),
            temperature: refused.has('temperature') ? undefined : request.temperature,
            max_output_tokens: request.longestReply,
            stream: true,
          },
          { signal },
        );
        const kept: KeptItem[] = [];
        const read = eventReader(reply, kept);
        for await (const event of events) {
          if (event.type === 'error') throw failureOf(server, event);
          if (event.type === 'response.failed') throw failureOf(server, event.response.error);
          read(event);
          reply.changed();
        }
        reply.carry = { protocol, data: kept };
      } catch (error) {
        throw streamFailure(server, error);
      }
    },

    adapt(refusal) {
      const [field] = REFUSALS.find(([name, words]) => !refused.has(name) && words.test(refusal)) ?? [];
      if (field) refused.add(field);
      return Boolean(field);
    },
  };
}

function eventReader(reply: Arriving, kept: KeptItem[]): (event: OpenAI.Responses.ResponseStreamEvent) => void {
  const calls = new Map<number, ArrivingCall>();
  return (event) => {
    const call = 'output_index' in event ? calls.get(event.output_index) : undefined;
    switch (event.type) {
      case 'response.output_item.added': {
        const { item } = event;
        if (item.type === 'message' && reply.text) reply.text += '\n\n';
        if (item.type !== 'function_call') return;
        const started = { id: item.call_id, name: item.name, arguments: '' };
        calls.set(event.output_index, started);
        reply.calls.push(started);
        return;
      }
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        reply.text += event.delta;
        return;
      case 'response.reasoning_summary_part.added':
        if (reply.thinking) reply.thinking += '\n\n';
        return;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        reply.thinking += event.delta;
        return;
      case 'response.function_call_arguments.delta':
        if (call) call.arguments += event.delta;
        return;
      case 'response.output_item.done': {
        const { item } = event;
        if (item.type === 'function_call' && call) call.arguments = item.arguments;
        if (item.type === 'function_call') kept.push({ type: 'call' });
        if (item.type === 'message') kept.push({ type: 'text', phase: item.phase });
        // Without its content, an item would be looked up by its id, and nothing is stored.
        if (item.type === 'reasoning' && item.encrypted_content) {
          kept.push({
            type: 'reasoning',
            id: item.id,
            summary: item.summary,
            encrypted_content: item.encrypted_content,
          });
        }
        return;
      }
      case 'response.completed':
      case 'response.incomplete': {
        const { usage, incomplete_details: why } = event.response;
        if (why?.reason === 'content_filter')
          throw new ModelError('refused', "The server's content filter stopped the reply.");
        reply.ending = event.type === 'response.completed' ? 'whole' : 'cut';
        if (!usage) return;
        const cached = usage.input_tokens_details?.cached_tokens;
        reply.usage = { input: usage.input_tokens, output: usage.output_tokens, cached };
      }
    }
  };
}
