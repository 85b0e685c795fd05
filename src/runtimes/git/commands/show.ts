// git show
import { Failure } from '../../../core/failure';
import { type Commit, peel, readTag } from '../database/commits';
import { FOLDER, readTree } from '../database/trees';
import { findObject, resolveCommit, resolveFile, splitRange } from '../history/revisions';
import { commitAt } from '../history/walk';
import { formatDate } from '../output/dates';
import { type Pathspec, pathspec } from '../pathspec';
import { type Command, type Context, revisionsAndPaths } from './command';
import { ENTRY_OPTIONS, entryFormatter } from './entry';
import { selectCommits } from './selection';

export const show: Command = {
  options: `${ENTRY_OPTIONS} quiet|q`,
  async run(args, context) {
    const { repo, folder, print } = context;
    const files = args.words.filter((word) => /^[^:]*:[^!^(]/.test(`${word} `));
    const others = { ...args, words: args.words.filter((word) => !files.includes(word)) };
    const { revisions, paths } = await revisionsAndPaths(others, context);
    const format = await entryFormatter(context, args, 'show');
    const printEntry = async (commit: Commit, spec: Pathspec) => {
      const { gap, text } = await format(commit, spec);
      print(gap + text);
    };
    for (const revision of revisions.length || files.length ? revisions : ['HEAD']) {
      if (splitRange(revision)) {
        const selected = await selectCommits({ ...args, words: [revision], paths }, context);
        for (const { commit, spec } of selected) await printEntry(commit, spec);
        continue;
      }
      const oid = await findObject(repo, revision);
      const target = oid && (await peel(repo, oid));
      if (target && (await repo.objects.read(target)).type !== 'commit') {
        throw new Failure(
          'invalid',
          `${revision} is not a commit. Name a file as REVISION:PATH, so that secret files can be told apart.`,
        );
      }
      if (oid && oid !== target) {
        const { name, tagger, message } = await readTag(repo, oid);
        print(`tag ${name}\nTagger: ${tagger.name} <${tagger.email}>\nDate:   ${formatDate(tagger)}\n\n${message}\n`);
      }
      await printEntry(await commitAt(repo, await resolveCommit(repo, revision)), pathspec(paths, folder));
    }
    for (const name of files) await showFile(name, context);
  },
};

async function showFile(name: string, { repo, folder, print }: Context): Promise<void> {
  const { mode, oid, path } = await resolveFile(repo, name, folder);
  if (mode === FOLDER) {
    const names = [...(await readTree(repo, oid))].map(
      ([inner, version]) => `${inner}${version.mode === FOLDER ? '/' : ''}\n`,
    );
    return print(`tree ${name}\n\n${names.join('')}`);
  }
  await repo.work.secrets.unlock(path, repo.work.person);
  print(await repo.objects.readAs('blob', oid));
}
