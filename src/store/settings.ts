// The person's settings for the agent: those for every folder, and the rules of the open one.
import type { Mode, Rule, Rules, Timing } from '../core/modes';
import type { Path } from '../core/path';
import { keptForApp, keptForFolder } from './kept';

export const useSettings = keptForApp('general', {
  defaultMode: 'agent' as Mode,
  timing: 'step' as Timing,
  confirmCommands: false,
  showToolOutput: false,
  /** Small changes wait in their card, and open no dialog. */
  reviewInCard: false,
  sideBySide: true,
  stepLimit: 200,
  notify: false,
});

export const useRules = keptForFolder<{ rules: Rules }>('rules', { rules: {} });

/** `patterns` are the person's own, as in .gitignore. `moved` are paths that a secret file was moved or copied to. */
export const useSecrets = keptForFolder<{ patterns: string[]; moved: Path[] }>('secrets', { patterns: [], moved: [] });

export function setRule(key: string, rule: Rule | undefined): void {
  const { [key]: _old, ...others } = useRules.getState().rules;
  useRules.setState({ rules: rule ? { ...others, [key]: rule } : others });
}
