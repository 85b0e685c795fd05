// The other hosts that previewed pages may use. Each is a rule of the folder, so Settings lists and revokes it.
import type { Rules } from '../../core/modes';
import { setRule } from '../settings';

const PREFIX = 'preview:';

export const allowedHostsIn = (rules: Rules): string[] =>
  Object.keys(rules)
    .filter((key) => key.startsWith(PREFIX) && rules[key] === 'allow')
    .map((key) => key.slice(PREFIX.length));

export const allowHost = (host: string): void => setRule(PREFIX + host, 'allow');
