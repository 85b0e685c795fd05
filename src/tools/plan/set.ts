// The plan set.
import type { ToolSet } from '../set';
import { proposePlan } from './propose-plan';

export function planSet() {
  return { name: 'plan', summary: 'agree on a plan first', tools: [proposePlan] } satisfies ToolSet;
}
