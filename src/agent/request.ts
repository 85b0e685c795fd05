// Gets one reply from the model: briefs it on the folder, makes the request fit, and copes with the server.
import { untilAborted } from '../core/abort';
import type { Reply } from '../core/chat';
import { type Model, ModelError, type ModelReply, type ModelRequest } from '../core/model';
import { normalToolName } from '../core/tool-names';
import { compactToFit } from './compact';
import { tellFolderRules } from './folder-rules';
import { loadedSets, offeredTools } from './offer';
import type { Ports } from './ports';
import { briefingOf, projectPrompt, promptMessages, systemPrompt } from './prompt';
import { withRetries } from './retry';
import { budgetFor, CHARACTERS_PER_TOKEN } from './tokens';

const MOST_OVERFLOWS = 4;

export type Answer = { reply: ModelReply; asked: Reply['asked']; resultLimit: number; vision: boolean };

/** The instructions are read at each turn. The map is kept, since a change to it would cost the prompt cache. */
export async function brief({ chat, project }: Ports, { info }: Model): Promise<void> {
  const characters = budgetFor(info).window() * CHARACTERS_PER_TOKEN;
  const messages = chat.messages();
  const known = briefingOf(messages);
  const mapRoom = Math.min(6000, characters * 0.04);
  const cacheIsLost = messages.findLast(({ role }) => role === 'briefing' || role === 'compaction') !== known;
  const [instructions, map] = await Promise.all([
    project.instructions(characters * 0.12),
    known && !cacheIsLost && known.map.length < mapRoom * 2 ? known.map : project.map(mapRoom),
  ]);
  if (cacheIsLost || instructions !== known?.instructions || map !== known.map)
    chat.add({ role: 'briefing', instructions, map });
}

export function askModel(
  ports: Ports,
  turnStart: number,
  signal: AbortSignal,
  withoutThinking?: boolean,
): Promise<Answer> {
  const { chat, tools } = ports;
  const { mode, rules } = ports.settings();

  async function attempt(overflows = 0): Promise<Answer> {
    const since = Date.now();
    ports.show({ kind: 'replying', since });
    const model = await untilAborted(ports.model(), signal);
    const { name, local, vision } = model.info;
    await untilAborted(tellFolderRules(ports, model.info), signal);
    const budget = budgetFor(model.info);
    const { specs, names } = tools.catalogue();
    const frame: ModelRequest = {
      system: systemPrompt(mode),
      project: projectPrompt(chat.messages()),
      withoutThinking,
      messages: [],
      tools: offeredTools(specs, { mode, rules, local, loaded: loadedSets(chat.messages()) }),
      isTool: (called) => names.includes(normalToolName(called)),
    };
    const build = () => ({ ...frame, messages: promptMessages(chat.messages()) });
    let request = build();
    if (budget.tokensOf(request) > budget.room()) {
      chat.add(await compactToFit(frame, { ports, model, signal, turnStart }));
      ports.show({ kind: 'replying', since });
      request = build();
    }
    ports.showUse(budget.tokensOf(request), budget.window());
    try {
      const reply = await model.reply(request, signal, (progress) => ports.show({ kind: 'replying', since, progress }));
      if (reply.usage) budget.learnCount(request, reply.usage.input);
      const asked = { model: name, mode, tools: request.tools.map((tool) => tool.name) };
      return { reply, asked, vision, resultLimit: budget.resultLimit(request, reply.calls.length || 1) };
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== 'overflow' || overflows === MOST_OVERFLOWS) throw error;
      budget.learnOverflow(request, error.hints);
      return attempt(overflows + 1);
    }
  }

  return withRetries(attempt, ports, signal);
}
