import { expect, test } from 'vitest';
import { prepare } from '../../executor/prepare';
import { builtInSets } from '../../testing/node-sets.js';

test.each([
  ['git', 'git'],
  [' Git ', 'git'],
  ['git_commit', 'git'],
  ['glob', 'search'],
  ['nothing', 'nothing'],
])('load_tools takes "%s" for the set %s', (given, set) => {
  const { registry } = builtInSets();
  expect(prepare(registry, 'load_tools', { set: given }).call.input).toEqual({ set });
});
