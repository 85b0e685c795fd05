// Opens visits on the screens that Lathe's page lends, and says which files and hosts they may use.
import { type ChangeSet, sameEntry } from '../../core/change';
import { Failure } from '../../core/failure';
import type { Person } from '../../core/question';
import type { Screen, Visit, VisitOptions } from '../../runtimes/preview/visit';
import type { Draft } from '../../workspace/draft';
import { guarded } from '../../workspace/guard';
import { SecretAccess } from '../../workspace/secrets';
import { beginWork, type Work, type Workspace } from '../../workspace/workspace';

const NOBODY: Person = { allow: async () => false, fill: async () => null };

export const workOn = (workspace: Workspace, draft?: Draft): Work =>
  beginWork(workspace, { draft, readOnly: 'A preview only reads' });

/** For a page that nobody is looking at: it is refused secrets, and raises no question out of the blue. */
export function unattendedWorkOn(workspace: Workspace, draft?: Draft): Work {
  const work = workOn(workspace, draft);
  return { ...work, files: guarded(work.raw, new SecretAccess(workspace.secrets), NOBODY) };
}

/** Makes `draft` hold exactly `changes`. A file that stays the same keeps its time, so no page loads again for it. */
export function replaceChanges(draft: Draft, changes: ChangeSet): void {
  const dropped = new Map(draft.changes.map(({ path, after }) => [path, after]));
  const changed = changes.filter(({ path, after }) => {
    const known = dropped.get(path);
    return known === undefined || !sameEntry(known, after);
  });
  for (const { path } of changes) dropped.delete(path);
  draft.update(changed, [...dropped.keys()]);
}

export class Windows {
  allowedHosts: string[] = [];
  /** Makes a screen that nobody sees. */
  makeHiddenScreen?: () => Promise<Screen>;

  async open(work: Work, options: Omit<VisitOptions, 'allowedHosts'>): Promise<Visit> {
    const { Visit } = await import('../../runtimes/preview/visit');
    return new Visit(work, { ...options, allowedHosts: () => this.allowedHosts });
  }

  async openHidden(work: Work): Promise<Visit> {
    if (!this.makeHiddenScreen) throw new Failure('unknown', "A page can be shown only in Lathe's own tab.");
    return this.open(work, { screen: await this.makeHiddenScreen() });
  }
}
