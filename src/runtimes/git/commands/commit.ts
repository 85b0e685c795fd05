// git commit
import { short } from '../database/binary';
import { type Signature, signNow, subjectOf } from '../database/commits';
import { readIndex } from '../database/staging';
import { withRenames } from '../history/renames';
import { nameOfHead } from '../operations/approval';
import { authorOf } from '../operations/author';
import { commit as makeCommit } from '../operations/commit';
import { findToStage, stage } from '../operations/stage';
import { patchOf } from '../output/patch';
import { formatShortstat, formatSummary } from '../output/stat';
import { exactly, pathspec, requireMatches } from '../pathspec';
import { stagedChanges } from '../worktree/compare';
import { type Command, type Context, pathsOf, UsageFailure } from './command';

const MOST_COUNTED = 200;

export const commit: Command = {
  options:
    'message|m= file|F= all|a only|o amend no-edit allow-empty author= signoff|s no-verify|n no-gpg-sign quiet|q',
  changes: true,
  async run(args, context) {
    const { repo, folder, readInput } = context;
    const paths = pathsOf(args);
    const file = args.get('file');
    if (paths.length && args.has('all')) throw new UsageFailure('paths make no sense with -a.');
    if (file && args.has('message')) throw new UsageFailure('-m and -F cannot be used together.');
    let message = file ? await readInput(file) : args.has('message') ? args.all('message').join('\n\n') : undefined;
    const hasOwnMessage = args.has('amend') || repo.unfinished === 'merge';
    if (message === undefined && (!hasOwnMessage || args.has('signoff'))) {
      throw new UsageFailure('there is no editor here. Give the message with -m.');
    }
    if (args.has('signoff')) {
      const { name, email } = await authorOf(repo);
      message = `${message}\n\nSigned-off-by: ${name} <${email}>`;
    }
    const spec = pathspec(paths, folder);
    if (paths.length || args.has('all')) {
      const staged = (await stagedChanges(repo)).map(({ path }) => path);
      requireMatches(spec, [...(await readIndex(repo)).index.paths.keys(), ...staged]);
      const { wanted, warnings } = await findToStage(repo, { ...spec, items: [] }, { trackedOnly: true });
      for (const warning of warnings) context.tell(`warning: ${warning}`);
      await stage(repo, wanted);
    }
    const made = await makeCommit(repo, {
      message,
      only: paths.length ? spec : args.has('only') ? exactly([]) : undefined,
      author: parseAuthor(args.get('author')),
      amend: args.has('amend'),
      allowEmpty: args.has('allow-empty'),
    });
    await reportCommit(made, args.has('quiet') ? { ...context, print() {} } : context);
  },
};

export async function reportCommit(made: Awaited<ReturnType<typeof makeCommit>>, { repo, print, tell }: Context) {
  const { oid, head, message, differences, warnings } = made;
  for (const warning of warnings) tell(`warning: ${warning}`);
  print(`[${nameOfHead(head)}${head.oid ? '' : ' (root-commit)'} ${short(oid)}] ${subjectOf(message)}\n`);
  if (differences.length > MOST_COUNTED) return print(` ${differences.length} files changed\n`);
  const deltas = await withRenames(repo, differences);
  const patches = await Promise.all(deltas.map((delta) => patchOf(repo, delta, new Set())));
  if (patches.length) print(formatShortstat(patches) + formatSummary(repo, deltas));
}

function parseAuthor(text?: string): Signature | undefined {
  if (text === undefined) return undefined;
  const [, name, email] = /^([^<>]+)<([^<>]+)>$/.exec(text.trim()) ?? [];
  if (!name || !email) throw new UsageFailure(`--author takes 'Name <email>', not '${text}'.`);
  return signNow({ name, email });
}
