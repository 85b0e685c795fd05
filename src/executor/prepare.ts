// Validates a call and says what it would do, before anything runs.

import { Failure, toFailure } from '../core/failure';
import type { Permission } from '../core/question';
import type { Preparation } from '../core/tool';
import { UNNAMED } from '../core/tool-names';
import { tolerate } from '../tools/arguments';
import { BUILT_IN, type Registry } from '../tools/registry';
import type { Arguments, Tool } from '../tools/tool';
import { ignoredArguments, translateCall } from '../tools/translate';

const USUAL_DEADLINE_SECONDS = 120;

export function prepare(registry: Registry, name: string, given: unknown): Preparation {
  const found = registry.find(name);
  try {
    if (!found && name === UNNAMED)
      throw new Failure(
        'invalid',
        "The call could not be read. Send it again, with the tool's name and its arguments.",
      );
    if (!found) {
      const names = registry.specs().map((spec) => spec.name);
      throw new Failure('invalid', `There is no tool named ${name}. The tools are: ${names.join(', ')}.`);
    }
    const { tool, sent } = meantCall(registry, found.tool, found.spec.origin, given);
    const input = tool.parse(sent);
    const ignored = ignoredArguments(sent, input);
    const effects = tool.effects?.(input) ?? [tool.effect];
    const permission = tool.permission
      ? tool.permission(input)
      : effects.includes('external') && askByName(tool, input);
    return {
      call: {
        name: tool.name,
        input,
        summary: tool.summarize(input),
        effects,
        ignored: ignored.length ? ignored : undefined,
        permission: permission || undefined,
        afterReview: tool.afterReview,
        runsCode: tool.runsCode,
        readsFile: tool.readsFile,
        deadline: tool.deadline === undefined ? USUAL_DEADLINE_SECONDS : tool.deadline,
      },
    };
  } catch (error) {
    return { name: found?.tool.name ?? name, failure: toFailure(error) };
  }
}

/** The tool that does what the call asks, and the arguments in its words. Plugins and MCP servers mean their own. */
function meantCall(registry: Registry, named: Tool, origin: string, given: unknown): { tool: Tool; sent: Arguments } {
  const inWordsOf = ({ accepts, parameters }: Tool, input: unknown) => tolerate(input, accepts ?? parameters);
  if (origin !== BUILT_IN) return { tool: named, sent: inWordsOf(named, given) };
  const { name, input } = translateCall(named.name, inWordsOf(named, given));
  const tool = registry.find(name)?.tool ?? named;
  const sent = inWordsOf(tool, input);
  // It is in seconds by now, and must not be taken for milliseconds a second time.
  return { tool, sent: 'timeout' in input ? { ...sent, timeout: input.timeout } : sent };
}

const askByName = ({ name }: Tool, input: Arguments): Permission => ({
  rule: `tool:${name}`,
  title: `running ${name}`,
  explanation: 'This acts outside the folder, so it cannot be reviewed first or undone.',
  details: [{ label: 'Arguments', text: JSON.stringify(input, null, 2), language: 'json' }],
});
