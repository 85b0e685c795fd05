// Which tools the model is offered. A local model gets the core set, and more as it asks for them.
import type { Message } from '../core/chat';
import { MODES, type Mode, modeAllows, type Rules, ruleFor } from '../core/modes';
import type { ToolSpec } from '../core/tool';

const CORE = ['read_file', 'list_files', 'grep', 'edit_file', 'write_file', 'run_terminal'];

export function loadedSets(messages: readonly Message[]): Set<unknown> {
  const sets = new Set<unknown>();
  for (const message of messages) {
    if (message.role !== 'assistant') continue;
    for (const { tool, state, input } of message.calls)
      if (tool === 'load_tools' && state === 'done') sets.add(input?.set);
  }
  return sets;
}

type Situation = { mode: Mode; rules: Rules; local: boolean; loaded: ReadonlySet<unknown> };

export function offeredTools(specs: readonly ToolSpec[], { mode, rules, local, loaded }: Situation): ToolSpec[] {
  const allowed = specs.filter((spec) => modeAllows(mode, spec) && ruleFor(rules, spec) !== 'deny');
  const isTheModesOwn = (spec: ToolSpec) => mode !== 'agent' && spec.set !== 'terminal' && MODES[mode].adds(spec);
  const isOffered = (spec: ToolSpec) =>
    loaded.has(spec.set) ||
    (local ? CORE.includes(spec.name) || spec.set === 'plugins' || isTheModesOwn(spec) : !spec.set.startsWith('mcp-'));

  const tools = allowed.filter(({ set }) => set !== 'loading' && set !== 'direct');
  const waiting = [...new Set(tools.filter((spec) => !isOffered(spec)).map(({ set }) => set))];
  const loader = allowed.find(({ set }) => set === 'loading');
  const offered = tools.filter(isOffered);
  return loader && waiting.length
    ? [...offered, { ...loader, description: `${loader.description} Sets: ${waiting.join(', ')}.` }]
    : offered;
}
