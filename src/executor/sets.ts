// Every tool set, and the types of their functions for the page.

import { debugSet } from '../tools/debug/set';
import { delegateSet } from '../tools/delegate/set';
import { diagnosticsSet } from '../tools/diagnostics/set';
import { directSet } from '../tools/direct/set';
import { filesSet } from '../tools/files/set';
import { gitSet } from '../tools/git/set';
import { loadingSet } from '../tools/loading/set';
import { mcpSet } from '../tools/mcp/set';
import { planSet } from '../tools/plan/set';
import { pluginsSet } from '../tools/plugins/set';
import { previewSet } from '../tools/preview/set';
import { runnerSet } from '../tools/runner/set';
import { sandboxSet } from '../tools/sandbox/set';
import { searchSet } from '../tools/search/set';
import type { Executor, ToolSet } from '../tools/set';
import { terminalSet } from '../tools/terminal/set';
import { webSet } from '../tools/web/set';
import { workbenchSet } from '../tools/workbench/set';

/** Files come first, since models favour the tools that they see first. */
const FACTORIES = {
  files: filesSet,
  debug: debugSet,
  delegate: delegateSet,
  diagnostics: diagnosticsSet,
  direct: directSet,
  git: gitSet,
  loading: loadingSet,
  mcp: mcpSet,
  plan: planSet,
  plugins: pluginsSet,
  preview: previewSet,
  runner: runnerSet,
  sandbox: sandboxSet,
  search: searchSet,
  terminal: terminalSet,
  web: webSet,
  workbench: workbenchSet,
} satisfies Record<string, (executor: Executor) => ToolSet>;

type Factories = typeof FACTORIES;

export type SetApis = {
  [Name in keyof Factories]: ReturnType<Factories[Name]> extends { api: infer Api } ? Api : undefined;
};

/** Makes the sets for a folder, and registers their tools. */
export function createSets(executor: Executor): { sets: ToolSet[]; apis: SetApis } {
  const made = Object.entries(FACTORIES).map(([name, create]): [string, ToolSet] => [name, create(executor)]);
  const sets = made.map(([, set]) => set);
  for (const { name, tools } of sets) {
    for (const tool of tools) executor.registry.register(tool, name);
  }
  return { sets, apis: Object.fromEntries(made.map(([name, set]) => [name, set.api])) as SetApis };
}
