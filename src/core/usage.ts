// What a chat has used, by its servers' own counts.
import { callsIn, type Message } from './chat';
import { formatCount } from './format';
import type { Usage } from './model';

/** Its delegates' requests count too. `cached` and `cost` are absent if no server gave them. */
export function usageOf(messages: readonly Message[]): Usage | undefined {
  const all = [...messages, ...callsIn(messages).flatMap(({ steps }) => steps ?? [])];
  const counts = all.flatMap((message) => (message.role === 'assistant' && message.usage) || []);
  if (!counts.length) return undefined;
  const sum = (field: keyof Usage) => counts.reduce((total, count) => total + (count[field] ?? 0), 0);
  const sumIfGiven = (field: keyof Usage) =>
    counts.some((count) => count[field] !== undefined) ? sum(field) : undefined;
  return { input: sum('input'), output: sum('output'), cached: sumIfGiven('cached'), cost: sumIfGiven('cost') };
}

/** For a copy of a message, which has cost nothing. */
export function withoutUsage(message: Message): Message {
  if (message.role !== 'assistant') return message;
  const calls = message.calls.map((call) => (call.steps ? { ...call, steps: call.steps.map(withoutUsage) } : call));
  return { ...message, calls, usage: undefined };
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact' });

/** `brief` fits beside the chat's title. */
export function describeUsage({ input, output, cached, cost }: Usage): { brief: string; whole: string } {
  const share = cached !== undefined && input > 0 && `${Math.floor((cached / input) * 100)}% cached`;
  const price = cost !== undefined && `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
  const sent = `${formatCount(input)} tokens sent${share ? ` (${share})` : ''}`;
  return {
    brief: [`${compact.format(input + output)} tokens`, share, price].filter(Boolean).join(' · '),
    whole: `In this chat: ${sent} and ${formatCount(output)} received${price ? `, for ${price}` : ''}.`,
  };
}
