// Puts the schema of a plugin's or an MCP server's tool into the form that every provider takes. Calls are still
// checked against the original.
import type { JsonSchema, ToolSpec } from '../core/tool';

const DEEPEST = 8;

const plainForms = new WeakMap<ToolSpec, ToolSpec>();

/** One object at the top, with no alternatives there, and `items` in each array. */
export function withPlainSchema(tool: ToolSpec): ToolSpec {
  const plain = plainForms.get(tool) ?? plainFormOf(tool);
  plainForms.set(tool, plain);
  return plain;
}

function plainFormOf(tool: ToolSpec): ToolSpec {
  const root = tool.parameters;
  const { $ref, allOf, anyOf, oneOf, not, enum: _values, const: _value, ...rest } = root;
  const { properties, required } = flattened(root, root, 0);
  const parameters = withItems({
    ...rest,
    type: 'object',
    properties,
    required: required.length ? required : undefined,
  });
  const choices = branchesOf(anyOf ?? oneOf)
    .map((branch) => flattened(branch, root, 1).required.join(' and '))
    .filter(Boolean);
  const hint = new Set(choices).size > 1 ? ` Give ${choices.join(', or ')}.` : '';
  return { ...tool, description: tool.description + hint, parameters };
}

const isSchema = (value: unknown): value is JsonSchema => typeof value === 'object' && value !== null;

const branchesOf = (list: unknown): JsonSchema[] => (Array.isArray(list) ? list.filter(isSchema) : []);

function targetOf(reference: unknown, root: JsonSchema): JsonSchema[] {
  if (typeof reference !== 'string' || !reference.startsWith('#/')) return [];
  let target: unknown = root;
  for (const key of reference.split('/').slice(1)) target = isSchema(target) ? target[key] : undefined;
  return branchesOf([target]);
}

type Flat = { properties: Record<string, JsonSchema>; required: string[] };

/** The properties of all branches. Required is what each alternative requires. `depth` ends a cycle of references. */
function flattened(schema: JsonSchema, root: JsonSchema, depth: number): Flat {
  const within = (branches: JsonSchema[]) =>
    depth < DEEPEST ? branches.map((branch) => flattened(branch, root, depth + 1)) : [];
  const own = { properties: schema.properties ?? {}, required: Array.isArray(schema.required) ? schema.required : [] };
  const parts = [own, ...within([...targetOf(schema.$ref, root), ...branchesOf(schema.allOf)])];
  const alternatives = within([...branchesOf(schema.anyOf), ...branchesOf(schema.oneOf)]);
  const always = alternatives[0]?.required.filter((name) => alternatives.every((one) => one.required.includes(name)));
  const entries = alternatives.flatMap(({ properties }) => Object.entries(properties));
  const merged = [...new Set(entries.map(([name]) => name))].map((name) => {
    const group = entries.filter(([other]) => other === name);
    const distinct = [...new Map(group.map(([, form]) => [JSON.stringify(form), form])).values()];
    return [name, distinct.length > 1 ? { anyOf: distinct } : distinct[0]];
  });
  return {
    properties: Object.assign(Object.fromEntries(merged), ...parts.map(({ properties }) => properties)),
    required: [...new Set([...parts.flatMap(({ required }) => required), ...(always ?? [])])],
  };
}

const withItems = (schema: JsonSchema): JsonSchema =>
  JSON.parse(JSON.stringify(schema, (_, value) => (value?.type === 'array' ? { items: {}, ...value } : value)));
