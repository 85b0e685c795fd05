// Lathe's git on a real folder without a browser: commands run on a draft, which is then approved as the executor would.
import { compose, invert } from '../core/change';
import { outsideGit } from '../core/review/items';
import { hostOf } from '../runtimes/git/host';
import { replay } from '../runtimes/git/operations/replay';
import { git as program } from '../runtimes/git/program';
import { withChanges } from '../workspace/overlay';
import { beginWork } from '../workspace/workspace';
import { plan } from '../workspace/writer/plan';
import { carryOut } from '../workspace/writer/steps';
import { newDraft, nodeWorkspace } from './node-workspace.js';
import { systemFolder } from './systems.js';

export function latheGit(dir, person, system = 'Linux') {
  const folder = systemFolder(dir, system);
  const workspace = { ...nodeWorkspace(dir, person), disk: folder.reader };
  workspace.watch.subscribe(folder.reader.forget);
  const { blobs, disk } = workspace;
  const onDraft = newDraft(workspace);

  async function land({ changes, intents }, proposed = changes) {
    const planned = await plan(changes, disk, blobs);
    if (planned.conflicts.length) throw new Error(`Conflict in ${planned.conflicts}`);
    const work = beginWork({ ...workspace, disk: withChanges(disk, planned.changes, blobs) });
    const replayed = intents.length
      ? await replay(intents, work, planned.changes, proposed)
      : { notes: [], inverse: [] };
    const all = compose(planned.changes, (await work.finish()).changes);
    await carryOut(all, { ...folder, blobs }, () => {});
    workspace.watch.report(all.map((change) => change.path));
    return {
      notes: replayed.notes.join('\n'),
      undo: () => land({ changes: invert(planned.changes), intents: replayed.inverse }),
    };
  }

  function setDraft(changes, intents) {
    onDraft.update(changes, onDraft.files.paths, intents);
  }

  async function call(action) {
    const work = beginWork(workspace, { draft: onDraft });
    const result = await action(work);
    const { changes, intents } = await work.finish();
    setDraft(compose(onDraft.changes, changes), [...onDraft.intents, ...intents]);
    return result;
  }

  const edit = (files) =>
    call(async (work) => {
      for (const [name, text] of Object.entries(files)) {
        await (text === null ? work.files.remove(name) : work.files.write(name, new TextEncoder().encode(text)));
      }
    });

  /** Runs a command on the draft. */
  const draft = (...args) =>
    call(async (work) => {
      const [out, err] = [[], []];
      const streams = {
        stdin: new Uint8Array(),
        stdout: (bytes) => out.push(bytes),
        stderr: (bytes) => err.push(bytes),
      };
      const code = await program({
        argv: ['git', ...args],
        cwd: '/project',
        env: {},
        signal: new AbortController().signal,
        work,
        ...streams,
      });
      return { code, out: `${Buffer.concat(out)}`, err: `${Buffer.concat(err)}` };
    });

  /** `instead` is what the person makes of some files in the review; undefined rejects the file's change. */
  async function approve(instead = {}, moreIntents = []) {
    const [proposed, intents] = [outsideGit(onDraft.changes), [...onDraft.intents, ...moreIntents]];
    setDraft([], []);
    await edit(Object.fromEntries(Object.entries(instead).filter(([, text]) => text !== undefined)));
    const changes = [...proposed.filter((change) => !(change.path in instead)), ...onDraft.changes];
    setDraft([], []);
    return land({ changes, intents }, proposed);
  }

  const host = Object.assign(hostOf(workspace), { record: (_, proposal) => land(proposal) });

  /** Runs a command, and approves it. */
  const run = async (...args) => ({ ...(await draft(...args)), ...(await approve()) });

  return { workspace, onDraft, host, edit, draft, approve, run };
}
