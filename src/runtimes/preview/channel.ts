// Calls in both directions over one port. Comlink would let the page walk from any function to `Function`.
import { forwarding, type Message, type Outcome, outcomeOf, type Remote, unwrap } from '../sandbox/protocol';

export interface Channel<Other> {
  readonly other: Remote<Other>;
  /** Calls that are under way, and all later ones, reject with `reason`. */
  close(reason: unknown): void;
}

/** Only the own functions of `offered` can be called from the other end. */
export function openChannel<Other>(port: MessagePort, offered: object): Channel<Other> {
  const waiting = new Map<number, { resolve(outcome: Outcome): void; reject(reason: unknown): void }>();
  let lastId = 0;
  let closed: { reason: unknown } | undefined;

  port.onmessage = async ({ data }: MessageEvent<Message | null>) => {
    if (closed) return;
    if (data?.kind === 'answer') {
      waiting.get(data.id)?.resolve(data.outcome);
      waiting.delete(data.id);
    } else if (data?.kind === 'ask') {
      const { value, thrown } = await outcomeOf(offered, data.name, data.args);
      port.postMessage({
        kind: 'answer',
        id: data.id,
        outcome: { value, thrown: thrown && { message: thrown.message } },
      });
    }
  };

  return {
    other: forwarding(async (name, args) => {
      if (closed) throw closed.reason;
      const id = ++lastId;
      port.postMessage({ kind: 'ask', id, name, args });
      return unwrap(await new Promise<Outcome>((resolve, reject) => waiting.set(id, { resolve, reject })));
    }),
    close(reason) {
      closed ??= { reason };
      port.close();
      for (const { reject } of waiting.values()) reject(reason);
      waiting.clear();
    },
  };
}
