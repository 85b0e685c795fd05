// The tools that exist right now, by name and by set.
import { Failure } from '../core/failure';
import type { Catalogue, ToolSpec } from '../core/tool';
import { normalToolName } from '../core/tool-names';
import type { Tool } from './tool';

export const BUILT_IN = 'built in';

type Registered = { tool: Tool; spec: ToolSpec };

export class Registry {
  readonly #tools = new Map<string, Registered>();

  constructor(private readonly onChange: () => void = () => {}) {}

  /** Fails with `exists`, naming both origins, if the name is taken. */
  register(tool: Tool, set: string, origin = BUILT_IN): void {
    const { name, description, parameters, effect } = tool;
    const taken = this.#tools.get(name)?.spec.origin;
    if (taken) throw new Failure('exists', `The tool name ${name} (${origin}) is already taken (${taken}). Rename it.`);
    this.#tools.set(name, { tool, spec: { name, description, parameters, set, origin, effect } });
    this.onChange();
  }

  /** Changes what the model is told about a tool, which keeps its place. Without `text`, it is the tool's own again. */
  describe(name: string, text?: string): void {
    const found = this.#tools.get(name);
    const description = text ?? found?.tool.description;
    if (!found || !description || description === found.spec.description) return;
    found.spec = { ...found.spec, description };
    this.onChange();
  }

  unregister(name: string): void {
    if (this.#tools.delete(name)) this.onChange();
  }

  /** By its exact name, or else by another spelling or another agent's name for it. */
  find(name: string): Registered | undefined {
    const wanted = normalToolName(name);
    const answersTo = (names: (tool: Tool) => string[]) =>
      [...this.#tools.values()].find(({ tool }) => names(tool).some((one) => normalToolName(one) === wanted));
    return this.#tools.get(name) ?? answersTo((tool) => [tool.name]) ?? answersTo((tool) => tool.aliases ?? []);
  }

  specs(set?: string): ToolSpec[] {
    return [...this.#tools.values()].map(({ spec }) => spec).filter((spec) => !set || spec.set === set);
  }

  catalogue(): Catalogue {
    return { specs: this.specs(), names: this.names() };
  }

  /** Every name that `find` knows, in normal form. */
  names(): string[] {
    return [...this.#tools.values()].flatMap(({ tool }) => [tool.name, ...(tool.aliases ?? [])]).map(normalToolName);
  }
}
