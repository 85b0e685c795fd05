// Every tool set, made for an empty folder without a browser.
import 'fake-indexeddb/auto';
import { createSets } from '../executor/sets';
import { Registry } from '../tools/registry';
import { nodeWorkspace, tempFolder } from './node-workspace.js';

export function builtInSets() {
  const registry = new Registry();
  return { registry, sets: createSets({ workspace: nodeWorkspace(tempFolder()), registry }).sets };
}
