// What a tool is. `defineTool` gives it validation, a schema and defaults, so that its file holds only its own logic.

import { z } from 'zod';
import type { Cut, CutOptions } from '../core/cut';
import { Failure } from '../core/failure';
import type { Image } from '../core/model';
import type { CardAnswer, CardQuestion, Permission } from '../core/question';
import type { Effect, JsonSchema, Sighting, Traits } from '../core/tool';
import type { Draft } from '../workspace/draft';
import type { Work } from '../workspace/workspace';

export interface ToolContext extends Work {
  readonly draft: Draft;
  readonly callId: string;
  /** Fires on Stop, on Cancel and at the deadline. The call's writes are then thrown away. */
  readonly signal: AbortSignal;
  /** The characters that the result may have. The executor cuts it; this only lets a tool stop early. */
  readonly limit: number;
  /** Whether the model can see images. */
  readonly vision: boolean;
  /** Appends to the live output in the call's card. */
  output(text: string): void;
  askInCard(question: CardQuestion): Promise<CardAnswer>;
  /** Has a read-only conversation with a fresh window work on `task`, and resolves to its answer. */
  delegate(task: string): Promise<string>;
  /** What the model has been shown of each file in this chat, oldest first. */
  sightings(path: string): readonly Sighting[];
  /** Records that the model now knows a part of a file. */
  saw(sighting: Sighting): void;
}

export type ToolOutput =
  | string
  | (CutOptions & {
      text: string;
      /** Goes above the text, and is not counted in the limits. */
      header?: string;
      /** For a change: where it is, as in "a.ts, lines 3-5". The model is told whether it was applied or drafted. */
      changed?: string;
      images?: Image[];
      /** Told how much of the text the model gets. */
      onCut?(cut: Cut): void;
    });

interface Behaviour<Input> extends Traits {
  name: string;
  /** For the model: every word costs a small one context. */
  description: string;
  /** For docs/tools.md: something that a person might ask which leads to this tool. */
  example?: string;
  /** Other agents' names for it. */
  aliases?: string[];
  /** The least that any call does. Without 'change' among a call's effects, its files are read-only. */
  effect: Effect;
  /** Where they depend on the input. */
  effects?(input: Input): Effect[];
  /** The card's title, before anything runs. */
  summarize(input: Input): string;
  /** Asked before it runs. An external tool that has none is asked for by name, with its arguments shown. */
  permission?(input: Input): Permission | null;
  /** In seconds, 120 by default, not counting questions to the person; null if the tool keeps its own. */
  deadline?: number | null;
  /** Throws a `Failure` when it cannot do its job. */
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

export type Arguments = Record<string, unknown>;

/** Plugins and MCP servers bring a JSON schema and make one of these directly. */
export interface Tool extends Behaviour<Arguments> {
  /** As offered to the model. */
  parameters: JsonSchema;
  /** All that it accepts, where that is more than it offers. */
  accepts?: JsonSchema;
  /** Fails with `invalid`, naming the argument. */
  parse(input: Arguments): Arguments;
}

interface Definition<Input> extends Behaviour<Input> {
  input: z.ZodType<Input>;
  /** Arguments that are accepted but left out of the offered schema, to keep it short. */
  unlisted?: (keyof Input & string)[];
}

export function defineTool<Input extends Arguments>({ input, unlisted = [], ...behaviour }: Definition<Input>): Tool {
  const accepts = lean(z.toJSONSchema(input, { io: 'input' }) as JsonSchema);
  const listed = Object.entries(accepts.properties ?? {}).filter(([name]) => !unlisted.includes(name));
  return {
    // `parse` is the only source of inputs, so they have the type that the behaviour expects.
    ...(behaviour as Behaviour<Arguments>),
    accepts,
    parameters: { ...accepts, properties: Object.fromEntries(listed) },
    parse(given) {
      const parsed = input.safeParse(given, { reportInput: true });
      if (parsed.success) return parsed.data;
      const faults = parsed.error.issues.map(({ path, message, input: value }) =>
        path.length && value === undefined ? `${path.join('.')} is missing` : [...path, message].join(': '),
      );
      const usage = listed.map(([name]) => (accepts.required?.includes(name) ? name : `${name}?`));
      throw new Failure('invalid', `${faults.join('; ')}. Call ${behaviour.name}(${usage.join(', ')}).`);
    },
  };
}

/** Only the keywords that servers pass on to a model. */
function lean({ type, description, properties, required, items, enum: values }: JsonSchema): JsonSchema {
  const inner = properties && Object.fromEntries(Object.entries(properties).map(([name, one]) => [name, lean(one)]));
  const schema = { type, description, properties: inner, required, items: items && lean(items), enum: values };
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}
