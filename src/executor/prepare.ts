// Validates a call and says what it would do, before anything runs.

import { Failure, toFailure } from '../core/failure';
import type { Permission } from '../core/question';
import type { Preparation } from '../core/tool';
import { UNNAMED } from '../core/tool-names';
import { tolerate } from '../tools/arguments';
import type { Registry } from '../tools/registry';
import type { Arguments, Tool } from '../tools/tool';

const USUAL_DEADLINE_SECONDS = 120;

export function prepare(registry: Registry, name: string, given: unknown): Preparation {
  const tool = registry.find(name)?.tool;
  try {
    if (!tool && name === UNNAMED)
      throw new Failure(
        'invalid',
        "The call could not be read. Send it again, with the tool's name and its arguments.",
      );
    if (!tool) {
      const names = registry.specs().map((spec) => spec.name);
      throw new Failure('invalid', `There is no tool named ${name}. The tools are: ${names.join(', ')}.`);
    }
    const input = tool.parse(tolerate(given, tool.accepts ?? tool.parameters));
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
        permission: permission || undefined,
        afterReview: tool.afterReview,
        runsCode: tool.runsCode,
        readsFile: tool.readsFile,
        deadline: tool.deadline === undefined ? USUAL_DEADLINE_SECONDS : tool.deadline,
      },
    };
  } catch (error) {
    return { name: tool?.name ?? name, failure: toFailure(error) };
  }
}

const askByName = ({ name }: Tool, input: Arguments): Permission => ({
  rule: `tool:${name}`,
  title: `running ${name}`,
  explanation: 'This acts outside the folder, so it cannot be reviewed first or undone.',
  details: [{ label: 'Arguments', text: JSON.stringify(input, null, 2), language: 'json' }],
});
