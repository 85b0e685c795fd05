// load_tools: keeps a small model's prompt short by offering the other sets only when it asks for them.
import { z } from 'zod';
import { Failure } from '../../core/failure';
import type { Registry } from '../registry';
import type { Executor, ToolSet } from '../set';
import { defineTool } from '../tool';

/** Small models give a set's name in another case, or the name of the tool that they want. */
function setMeantBy(registry: Registry, given: string): string {
  const set = [given, given.toLowerCase()].find((name) => registry.specs(name).length);
  return set ?? registry.find(given)?.spec.set ?? given;
}

// The agent adds the names of the sets to the description, and offers a set once this call has succeeded.
const loadTools = (registry: Registry) =>
  defineTool({
    name: 'load_tools',
    description: 'Get more tools.',
    example: 'Commit this. (A local model first loads the git set.)',
    effect: 'read',
    input: z.object({
      set: z
        .string()
        .trim()
        .overwrite((given) => setMeantBy(registry, given)),
    }),
    summarize: ({ set }) => `Load the ${set} tools`,
    async run({ set }) {
      const names = registry.specs(set).map(({ name }) => name);
      if (set && names.length) return `Loaded: ${names.join(', ')}.`;
      const sets = new Set(registry.specs().map((spec) => spec.set));
      sets.delete('loading');
      throw new Failure('not_found', `There is no set named ${set}. The sets are: ${[...sets].join(', ')}.`);
    },
  });

export function loadingSet({ registry }: Executor) {
  return {
    name: 'loading',
    summary: 'offer the other sets on demand',
    tools: [loadTools(registry)],
  } satisfies ToolSet;
}
