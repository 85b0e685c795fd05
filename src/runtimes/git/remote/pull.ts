// Fetch and pull, from the question to the merge.
import { Failure } from '../../../core/failure';
import { BRANCHES, readHead, shortRef } from '../database/refs';
import { mergeIn, ONLY_FORWARD } from '../operations/merge';
import { openRepository, type Repository, refuseIfBusy } from '../repository';
import { addressOf, askToReach, defaultRemote, refuseIfPending } from './address';
import { connect, type Progress } from './connection';
import { fetchRefs } from './fetch';

export type FetchRequest = { remote?: string; branch?: string; prune?: boolean };

async function askAndFetch(
  repo: Repository,
  remote: string,
  wanted: string | undefined,
  title: string,
  prune: boolean | undefined,
  progress: Progress,
) {
  const address = await addressOf(repo, remote, false);
  await askToReach(repo, address, {
    rule: 'tool:git_pull',
    title,
    explanation:
      'The remote is told which commits you have, and sends the others. Your files change only after a review.',
    details: [],
  });
  const fetched = await fetchRefs(repo, connect(repo, address), { wanted, prune }, progress);
  if (wanted && !fetched.tip)
    throw new Failure(
      'not_found',
      `${remote} has no branch named '${shortRef(wanted)}'. Name another, or push it first.`,
    );
  return { ...fetched, url: address.url };
}

/** Returns what changed, a line for each ref. */
export async function fetchFrom(repo: Repository, request: FetchRequest, progress: Progress): Promise<string[]> {
  const remote = request.remote ?? defaultRemote(repo, shortRef((await readHead(repo)).ref ?? ''), false);
  const wanted = request.branch && BRANCHES + shortRef(request.branch);
  const { lines } = await askAndFetch(repo, remote, wanted, `fetching from ${remote}`, request.prune, progress);
  return lines.length ? lines : [`Nothing new on ${remote}.`];
}

/** Returns what to tell the person. */
export async function pull(
  repo: Repository,
  request: FetchRequest & { onlyForward?: boolean; noRebase?: boolean },
  progress: Progress,
) {
  refuseIfPending(repo, 'pull');
  await refuseIfBusy(repo);
  const { config } = repo;
  const { ref } = await readHead(repo);
  if (!ref) throw new Failure('invalid', 'HEAD is detached. Switch to a branch first.');
  const current = shortRef(ref);
  const remote = request.remote ?? defaultRemote(repo, current, false);
  const upstream =
    config.get(`branch.${current}.remote`) === remote ? config.get(`branch.${current}.merge`) : undefined;
  const wanted = request.branch ? BRANCHES + shortRef(request.branch) : (upstream ?? ref);
  const name = `${remote}/${shortRef(wanted)}`;
  const { tip = '', url } = await askAndFetch(repo, remote, wanted, `pulling ${name} into ${current}`, false, progress);
  const rebases = !request.noRebase && (config.flag(`branch.${current}.rebase`) ?? config.flag('pull.rebase'));
  let whyOnlyForward = rebases
    ? 'the repository is set to rebase, which Lathe does not support. Pull on your computer, or run "git pull --no-rebase".'
    : undefined;
  if (request.onlyForward || config.get('pull.ff') === 'only') whyOnlyForward = ONLY_FORWARD;
  const into = ['main', 'master'].includes(current) ? '' : ` into ${current}`;
  // The fetch wrote to the disk, so what was read of it before is out of date.
  const { said } = await mergeIn(await openRepository(repo.work, repo.signal), {
    theirs: tip,
    name,
    command: 'pull',
    message: `Merge branch '${shortRef(wanted)}' of ${url.replace(/\.git$/, '')}${into}`,
    whyOnlyForward,
    noForward: config.flag('pull.ff') === false,
  });
  return said;
}
