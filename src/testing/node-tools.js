// Runs the file tools through the real executor on a real folder, approving what they change, without a browser.
import fs from 'node:fs';
import path from 'node:path';
import { Calls } from '../executor/calls';
import { prepare } from '../executor/prepare';
import { filesSet } from '../tools/files/set';
import { Registry } from '../tools/registry';
import { put } from './disk.js';
import { newDraft, nodeWorkspace } from './node-workspace.js';

export function fileTools(dir) {
  const workspace = nodeWorkspace(dir);
  const registry = new Registry();
  for (const tool of filesSet().tools) registry.register(tool, 'files');
  const calls = new Calls({ workspace, registry }, [], newDraft(workspace), { allow: async () => false });

  /** Resolves to the result's text, or to "type: message" for a failure. */
  async function call(name, input, { approve = true, limit = 30_000 } = {}) {
    const prepared = prepare(registry, name, input);
    const outcome = prepared.call ? await calls.run('call', prepared.call, { limit, vision: false }) : prepared;
    if (outcome.failure) return `${outcome.failure.type}: ${outcome.failure.message}`;
    for (const change of approve ? outcome.proposal.changes : []) {
      const target = path.join(dir, change.path);
      if (change.after === 'folder') fs.mkdirSync(target, { recursive: true });
      else if (change.after) put(dir, { [change.path]: await workspace.blobs.get(change.after.hash) });
      else fs.rmSync(target, { recursive: true, force: true });
    }
    return [outcome.changed, outcome.text].filter(Boolean).join('\n');
  }
  return { call, dir, bytesOf: (name) => fs.readFileSync(path.join(dir, name)) };
}
