// A review's check of a web project: loads the page with and without the changes, and lists what newly goes wrong.
import type { ChangeSet } from '../../core/change';
import { plural } from '../../core/format';
import type { Path } from '../../core/path';
import { isProblem } from '../../core/preview';
import type { Finding } from '../../core/proposal';
import { Draft } from '../../workspace/draft';
import type { Work, Workspace } from '../../workspace/workspace';
import { changedPage } from './changed-page';
import { unattendedWorkOn, type Windows } from './windows';

const MOST_LISTED = 10;

async function problemsOf(page: Path, work: Work, windows: Windows) {
  const visit = await windows.openHidden(work);
  try {
    await visit.go(page);
    await visit.settled();
    const { faults, log } = visit.state;
    const findings = [
      ...faults.map(
        (fault): Finding => ({ ...fault, level: 'error', text: `The page cannot be shown: ${fault.text}` }),
      ),
      ...log.filter(isProblem).map(({ level, text, path, line }): Finding => {
        const [first] = text.split('\n');
        return level === 'error'
          ? { level, text: `New console error: ${first}`, path, line }
          : { level: 'warning', text: `A new request of the page fails: ${first}` };
      }),
    ];
    return { findings, isShown: !faults.length, uses: visit.uses };
  } finally {
    visit.close();
  }
}

export async function inspectPage(changes: ChangeSet, workspace: Workspace, windows: Windows): Promise<Finding[]> {
  const draft = new Draft(workspace, 'review');
  draft.update(changes);
  const work = unattendedWorkOn(workspace, draft);
  const page = await changedPage(changes, work.files);
  if (!page) return [];
  const after = await problemsOf(page, work, windows);
  if (!changes.some(({ path }) => after.uses(path))) return [];

  const before = after.findings.length ? await problemsOf(page, unattendedWorkOn(workspace), windows) : undefined;
  // Lines move, so the same words in the same file are the same problem.
  const isOld = ({ text, path }: Finding) => before?.findings.some((old) => old.text === text && old.path === path);
  const added = after.findings.filter((finding) => !isOld(finding));
  if (!added.length) return after.isShown ? [{ level: 'ok', text: `${page} loads with no new console errors` }] : [];
  const unlisted = added.length - MOST_LISTED;
  const more: Finding[] =
    unlisted > 0 ? [{ level: 'error', text: `And ${plural(unlisted, 'more problem')} in the page.` }] : [];
  return [...added.slice(0, MOST_LISTED), ...more];
}
