// Gets one reply from a model that works directly, and ends it once the files are written.
import { untilAborted } from '../../core/abort';
import { Failure } from '../../core/failure';
import { formatCount } from '../../core/format';
import type { Model, ModelReply, ModelRequest, ReplyProgress } from '../../core/model';
import type { Ports } from '../ports';
import { withRetries } from '../retry';
import { budgetFor } from '../tokens';
import { readReply } from './reply';

/** Below its files a small model goes on to explain them and to offer others, for longer than the files took. */
const LONGEST_AFTERWORD = 100;
const LONGEST_REPLY_TOKENS = 4096;

/** `known` are the paths that the request shows. With `wantsFiles`, prose below them is cut short. */
export function askDirectly(
  ports: Ports,
  request: ModelRequest,
  known: string[],
  wantsFiles: boolean,
  signal: AbortSignal,
) {
  /** It is mostly guesswork, such as that the tests now pass. Lathe's own checks follow. */
  function withoutAfterword(reply: ModelReply): ModelReply {
    const { files, open, orders, afterword } = readReply(reply.text, known);
    const end = reply.text.lastIndexOf('\n```');
    if (!wantsFiles || !files.length || open || orders.length || !afterword || end < 0) return reply;
    return { ...reply, text: reply.text.slice(0, reply.text.indexOf('\n', end + 1)) };
  }

  async function attempt(): Promise<{ reply: ModelReply; model: Model }> {
    const since = Date.now();
    ports.show({ kind: 'replying', since });
    const model = await untilAborted(ports.model(), signal);
    const budget = budgetFor(model.info);
    const tokens = budget.tokensOf(request);
    if (tokens > budget.room()) {
      const { name, howToRaiseWindow } = model.info;
      const sizes = `about ${formatCount(tokens)} tokens and room for a reply, but the window of ${name} is ${formatCount(budget.window())}`;
      throw new Failure('too_large', `The request needs ${sizes}. ${howToRaiseWindow} Or send a shorter message.`);
    }
    ports.showUse(tokens, budget.window());

    const enough = new AbortController();
    let written: ModelReply | undefined;
    const onProgress = (progress: ReplyProgress) => {
      ports.show({ kind: 'replying', since, progress });
      if (!wantsFiles) return;
      const { files, open, afterword } = readReply(progress.text, known);
      if (!files.length || open || afterword.length <= LONGEST_AFTERWORD) return;
      written = { text: progress.text, thinking: progress.thinking, calls: [], cutOff: false };
      enough.abort();
    };
    const longestReply = Math.min(LONGEST_REPLY_TOKENS, budget.window() - tokens);
    try {
      const reply = await model.reply(
        { ...request, longestReply },
        AbortSignal.any([signal, enough.signal]),
        onProgress,
      );
      if (reply.usage) budget.learnCount(request, reply.usage.input);
      return { reply: withoutAfterword(reply), model };
    } catch (error) {
      if (written && !signal.aborted) return { reply: withoutAfterword(written), model };
      throw error;
    }
  }
  return withRetries(attempt, ports, signal);
}
