// Keeps to the tools that a server takes natively. Those past its limit, or with a schema that it refuses, are taught
// as text beside the others, so none is lost.
import type { ModelRequest } from '../core/model';
import type { ToolSpec } from '../core/tool';
import { lessonFor } from './text/lesson';

const TOO_MANY = /(?:maximum (?:length|number of items is|tools limit\D{0,80}?)|at most|more than|exceeds) (\d+)/i;
const BAD_SCHEMA = /schema|parameters/i;
const NAMED = /for (?:function|tool) '([\w.-]+)'/;
const NUMBERED = /function_declarations\[(\d+)\]|tools[.[](\d+)/g;

export function toolLimits(most: number) {
  const refused = new Set<string>();
  return {
    fit(request: ModelRequest): ModelRequest {
      const taken = request.tools.filter(({ name }) => !refused.has(name));
      if (taken.length === request.tools.length && taken.length <= most) return request;
      const isAdded = ({ set }: ToolSpec) => Number(/^(mcp-|plugins)/.test(set));
      const tools = taken.toSorted((a, b) => isAdded(a) - isAdded(b)).slice(0, most);
      const rest = request.tools.filter((tool) => !tools.includes(tool));
      const system = `${request.system}\n\nThe tools below are in addition to your own.\n${lessonFor(rest)}`;
      return { ...request, system, tools };
    },

    /** `sent` are the tools of the request that was refused. False if the refusal is about something else. */
    learn(refusal: string, sent: readonly ToolSpec[]): boolean {
      const limit = Number(TOO_MANY.exec(refusal)?.[1]);
      const isAboutSchema = BAD_SCHEMA.test(refusal);
      if (!isAboutSchema && /tools|function.declarations/i.test(refusal) && limit > 0 && limit < sent.length) {
        most = limit;
        return true;
      }
      const [, declared, listed] = [...refusal.matchAll(NUMBERED)].at(-1) ?? [];
      const name = NAMED.exec(refusal)?.[1];
      const tool = sent.find((one) => one.name === name) ?? sent[Number(declared ?? listed)];
      if (!isAboutSchema || !tool) return false;
      refused.add(tool.name);
      return true;
    },
  };
}
