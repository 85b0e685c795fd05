// What each mode lets the model do, and the person's rules on top of that.
import type { Effect, ToolSpec } from './tool';

export type Mode = 'agent' | 'ask' | 'plan' | 'debug' | 'research' | 'review';

/** When changes are reviewed: after each reply, or once for the whole turn. */
export type Timing = 'step' | 'end';

type Tool = Pick<ToolSpec, 'name' | 'set'>;

type ModeRule = {
  label: string;
  purpose: string;
  /** For the system prompt. */
  instruction?: string;
  /** The tools that it has besides reading, with all their effects. */
  adds(tool: Tool): boolean;
};

const readsDiagnostics = ({ name, set }: Tool) => set === 'diagnostics' && name.startsWith('get_');

export const MODES: Record<Mode, ModeRule> = {
  agent: { label: 'Agent', purpose: 'Reads, edits and runs', adds: () => true },
  ask: {
    label: 'Ask',
    purpose: 'Only reads and searches',
    instruction: 'Answer from the code. You cannot change files.',
    adds: () => false,
  },
  plan: {
    label: 'Plan',
    purpose: 'Reads, then proposes a plan for you to accept',
    instruction: 'Read what you need, then call propose_plan. You cannot change files until the user accepts it.',
    adds: (tool) => tool.set === 'plan' || readsDiagnostics(tool),
  },
  debug: {
    label: 'Debug',
    purpose: 'Reads, runs commands and drives the debugger',
    instruction: 'Find the cause by running and debugging the code, and report it. You cannot edit files.',
    adds: ({ name, set }) => ['terminal', 'debug', 'preview'].includes(set) || readsDiagnostics({ name, set }),
  },
  research: {
    label: 'Research',
    purpose: 'Reads the folder and the web',
    instruction: 'Answer from the code and the web, and cite your sources. You cannot change files.',
    adds: ({ set }) => set === 'web',
  },
  review: {
    label: 'Code review',
    purpose: 'Reads the code, its git changes and its problems',
    instruction: 'Review the changes: report faults by path:line, the worst first. You cannot change files.',
    adds: (tool) => ['git_status', 'git_diff', 'git_log'].includes(tool.name) || readsDiagnostics(tool),
  },
};

const READING_SETS = ['files', 'search', 'direct', 'loading', 'plugins', 'delegate'];

/** `effects` are those of one call; by default, the least that the tool does. */
export const modeAllows = (mode: Mode, tool: ToolSpec, effects: readonly Effect[] = [tool.effect]): boolean =>
  MODES[mode].adds(tool) || (READING_SETS.includes(tool.set) && effects.every((effect) => effect === 'read'));

export type Rule = 'allow' | 'ask' | 'deny';

/** By `set:NAME`, `tool:NAME`, `host:HOST`, `secret:PATH` and the like. */
export type Rules = Readonly<Record<string, Rule>>;

/** A tool's own rule wins over its set's. */
export const ruleFor = (rules: Rules, { name, set }: Tool): Rule | undefined =>
  rules[`tool:${name}`] ?? rules[`set:${set}`];

export const MODE_OPTIONS = Object.entries(MODES).map(([mode, { label }]) => ({ value: mode as Mode, label }));

export const toolsBySet = (specs: readonly ToolSpec[]) => Map.groupBy(specs, ({ set }) => set);
