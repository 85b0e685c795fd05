// Hooks on the steps of just-bash's interpreter, which src/tooling/just-bash-patch.js opens. As published, it has no live output,
// keeps no state between lines, and loses bytes that are not UTF-8. The tests beside this file guard an upgrade.
import type { CommandNode, WordNode } from 'just-bash';
import { Bash, type ExecResult, Interpreter, setPipeCodec } from 'just-bash/browser';
import { toBytes, toText } from './lossless';

export type { Interpreter };

export type Redirections = Extract<CommandNode, { type: 'SimpleCommand' }>['redirections'];

export interface State {
  env: Map<string, string>;
  arrays?: Map<string, { elements: Map<string, string> }>;
  cwd: string;
  exportedVars: Set<string>;
  functions: Map<string, { redirections: Redirections }>;
  fileDescriptors?: Map<number, string>;
  groupStdin?: string;
  lastExitCode: number;
  lastBackgroundPid: number;
  callDepth: number;
  /** `set -e` does not hold. */
  inCondition: boolean;
  /** `BASH_SOURCE`. */
  sourceStack?: string[];
  options: Record<string, boolean>;
  shoptOptions: Record<string, boolean>;
}

type Steps = Pick<
  Interpreter,
  'executeScript' | 'executePipeline' | 'executeCommand' | 'runCommand' | 'executeUserScript'
>;

/** Each hook stands in for a step, and gets the step that it replaces as `next`. */
export type Hooks = {
  [Name in keyof Steps]?: (
    shell: Interpreter,
    next: Steps[Name],
    ...args: Parameters<Steps[Name]>
  ) => Promise<ExecResult>;
};

export const literalWord = (value: string): WordNode => ({ type: 'Word', parts: [{ type: 'SingleQuoted', value }] });

export function setStatus({ ctx: { state } }: Interpreter, exitCode: number): void {
  state.lastExitCode = exitCode;
  state.env.set('?', String(exitCode));
}

/** Calls `visit` on each node of that type in a syntax tree, the inner ones first. */
export function visitNodes<Node>(tree: unknown, type: string, visit: (node: Node) => void): void {
  if (!tree || typeof tree !== 'object') return;
  for (const part of Object.values(tree)) visitNodes(part, type, visit);
  if (Reflect.get(tree, 'type') === type) visit(tree as Node);
}

type Step<Args extends unknown[]> = (...args: Args) => Promise<ExecResult>;

type Around<Args extends unknown[]> = (shell: Interpreter, next: Step<Args>, ...args: Args) => Promise<ExecResult>;

class HookedInterpreter extends Interpreter {
  constructor(
    options: object,
    state: State,
    private readonly layers: Hooks[],
  ) {
    super(options, state);
  }

  override executeScript(...args: Parameters<Steps['executeScript']>) {
    return this.#through((hooks) => hooks.executeScript, super.executeScript, args);
  }

  override executePipeline(...args: Parameters<Steps['executePipeline']>) {
    return this.#through((hooks) => hooks.executePipeline, super.executePipeline, args);
  }

  override executeCommand(...args: Parameters<Steps['executeCommand']>) {
    return this.#through((hooks) => hooks.executeCommand, super.executeCommand, args);
  }

  override runCommand(...args: Parameters<Steps['runCommand']>) {
    return this.#through((hooks) => hooks.runCommand, super.runCommand, args);
  }

  override executeUserScript(...args: Parameters<Steps['executeUserScript']>) {
    return this.#through((hooks) => hooks.executeUserScript, super.executeUserScript, args);
  }

  #through<Args extends unknown[]>(pick: (hooks: Hooks) => Around<Args> | undefined, own: Step<Args>, args: Args) {
    let step: Step<Args> = (...given) => own.apply(this, given);
    for (const around of this.layers.map(pick).reverse()) {
      const next = step;
      if (around) step = (...given) => around(this, next, ...given);
    }
    return step(...args);
  }
}

export class HookedBash extends Bash {
  /** The first is the outermost. */
  layers: Hooks[] = [];

  /** The patched Bash calls this for each shell that it starts. */
  createInterpreter(options: object, state: State): Interpreter {
    return new HookedInterpreter(options, state, this.layers);
  }
}

setPipeCodec({ encode: toBytes, decode: toText });
