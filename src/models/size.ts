// How large a model is, by what its server reports. A name is no evidence.

/** Below this, models do better when they are shown files than when they are given tools. */
const SMALL = 7e9;
const UNITS: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9, T: 1e12 };

/** A model of unknown size is not small. */
export const isSmall = (parameters: number | undefined): boolean => parameters !== undefined && parameters < SMALL;

/** All the parameters in a label such as "3.1B", "270M", "8x7B" (eight experts) or "30B-A3B" (three billion active). */
export function parametersOf(label: string | null | undefined): number | undefined {
  const [, experts = 1, figure, unit = ''] = /^(?:(\d+)X)?([\d.]+) ?([KMBT])/.exec(label?.toUpperCase() ?? '') ?? [];
  return Number(experts) * Number(figure) * (UNITS[unit] ?? 0) || undefined;
}
