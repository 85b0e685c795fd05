// A review's check of a web project: loads the page with and without the changes, and lists what newly goes wrong.
import type { ChangeSet } from '../../core/change';
import type { Reader } from '../../core/files';
import { plural, someOf } from '../../core/format';
import { childOf, type Path, parentOf } from '../../core/path';
import { isProblem, type PageFault } from '../../core/preview';
import type { Finding } from '../../core/proposal';
import { readText, upFrom } from '../../runtimes/preview/project';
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
        ({ text, path, line }): Finding => ({ level: 'error', text: `The page cannot be shown: ${text}`, path, line }),
      ),
      ...log.filter(isProblem).map(({ level, text, path, line }): Finding => {
        const [first] = text.split('\n');
        return level === 'error'
          ? { level, text: `New console error: ${first}`, path, line }
          : { level: 'warning', text: `A new request of the page fails: ${first}` };
      }),
    ];
    return { findings, faults, uses: visit.uses };
  } finally {
    visit.close();
  }
}

/** The missing packages that a package.json asks for. Their lack is no fault of the change. */
async function uninstalledIn(faults: PageFault[], page: Path, files: Reader): Promise<string[]> {
  const missing = new Set(faults.flatMap(({ missingPackage }) => missingPackage ?? []));
  const folders = missing.size ? upFrom(parentOf(page)) : [];
  const manifests = await Promise.all(
    folders.map((one) => readText(files, childOf(one, 'package.json')).catch(() => '')),
  );
  return [...missing].filter((name) => manifests.some((text) => text.includes(`"${name}":`)));
}

export async function inspectPage(changes: ChangeSet, workspace: Workspace, windows: Windows): Promise<Finding[]> {
  const draft = new Draft(workspace, 'review');
  draft.update(changes);
  const work = unattendedWorkOn(workspace, draft);
  const page = await changedPage(changes, work.files);
  if (!page) return [];
  const after = await problemsOf(page, work, windows);
  if (!changes.some(({ path }) => after.uses(path))) return [];
  const uninstalled = await uninstalledIn(after.faults, page, work.files);
  if (uninstalled.length)
    return [{ level: 'info', text: `${page} was not loaded. Not installed in the folder: ${someOf(uninstalled)}` }];

  const before = after.findings.length ? await problemsOf(page, unattendedWorkOn(workspace), windows) : undefined;
  // Lines move, so the same words in the same file are the same problem.
  const isOld = ({ text, path }: Finding) => before?.findings.some((old) => old.text === text && old.path === path);
  const added = after.findings.filter((finding) => !isOld(finding));
  if (!added.length)
    return after.faults.length ? [] : [{ level: 'ok', text: `${page} loads with no new console errors` }];
  const unlisted = added.length - MOST_LISTED;
  const more: Finding[] =
    unlisted > 0 ? [{ level: 'error', text: `And ${plural(unlisted, 'more problem')} in the page.` }] : [];
  return [...added.slice(0, MOST_LISTED), ...more];
}
