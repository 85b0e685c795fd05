// Decides whether a call may run, from the mode and the person's rules, and what must be asked first.
import { Failure } from '../core/failure';
import { MODES, modeAllows, ruleFor } from '../core/modes';
import type { Permission } from '../core/question';
import type { PreparedCall, ToolSpec } from '../core/tool';
import type { Settings } from './ports';

/** Fails with `permission` for what the mode or a rule forbids. */
export function checkAllowed(
  spec: ToolSpec,
  call: PreparedCall | undefined,
  { mode, rules, isDelegate }: Settings,
): void {
  if (!modeAllows(mode, spec, call?.effects)) {
    if (isDelegate) throw new Failure('permission', `A delegate only reads, so it cannot use ${spec.name}.`);
    const what = modeAllows(mode, spec) ? `${spec.name} to change files` : spec.name;
    throw new Failure(
      'permission',
      `${MODES[mode].label} mode does not allow ${what}. The user can switch to Agent mode.`,
    );
  }
  if (ruleFor(rules, spec) === 'deny' || (call?.permission && rules[call.permission.rule] === 'deny')) {
    throw new Failure('permission', `The user's settings deny this use of ${spec.name}. Go on without it.`);
  }
}

/** No rule reaches the review of a write: this is only about starting the call. */
export function questionFor(
  spec: ToolSpec,
  call: PreparedCall,
  { rules, confirmCommands }: Settings,
): Permission | undefined {
  const rule = ruleFor(rules, spec);
  if (rule === 'allow') return undefined;
  if (call.permission) return rule === 'ask' || rules[call.permission.rule] !== 'allow' ? call.permission : undefined;
  if (rule !== 'ask' && !(confirmCommands && call.runsCode)) return undefined;
  const { command } = call.input;
  return {
    rule: `tool:${spec.name}`,
    title: `running ${spec.name}`,
    explanation: 'Your settings ask before this runs. Any change that it makes still comes to you for review.',
    details: [
      typeof command === 'string'
        ? { label: 'Command', text: command, language: 'shell' }
        : { label: 'Arguments', text: JSON.stringify(call.input, null, 2), language: 'json' },
    ],
  };
}

/** Why the call's files are read-only, if the mode says so. */
export const readOnlyReason = (spec: ToolSpec, { mode }: Settings): string | undefined =>
  MODES[mode].adds(spec) ? undefined : `${MODES[mode].label} mode cannot change files`;
