// git blame
import { Failure } from '../../../core/failure';
import { NO_OID } from '../database/binary';
import { signNow } from '../database/commits';
import { fileAt } from '../database/trees';
import { linesIn, blame as originsOf } from '../history/blame';
import { readMailmap } from '../history/mailmap';
import { resolveCommit } from '../history/revisions';
import { commitAt } from '../history/walk';
import { formatDate } from '../output/dates';
import { pathFrom } from '../pathspec';
import { storedForm } from '../worktree/working-file';
import { atMost, type Command, linesOf, UsageFailure } from './command';

export const blame: Command = {
  options: 'L= w s show-email|e date=',
  async run(args, { repo, folder, print }) {
    const [given, revision] = atMost(2, args, 'blame [-L FROM,TO] [REVISION] FILE').reverse();
    if (!given) throw new UsageFailure('git blame needs a file.');
    const path = pathFrom(folder, given);
    const commit = await commitAt(repo, await resolveCommit(repo, revision ?? 'HEAD'));
    const version = await fileAt(repo, commit.tree, path);
    if (!version) throw new Failure('not_found', `no such path '${path}' in ${revision ?? 'HEAD'}.`);
    const { secrets, person } = repo.work;
    await secrets.unlock(path, person);
    const text = linesIn(await (revision ? repo.objects.readAs('blob', version.oid) : storedForm(repo, path, version)));
    const wanted = linesWanted(args.all('L'), text.length);
    const compared = (line: string) => (args.has('w') ? line.replace(/\s+/g, '') : line);
    const origins = await originsOf(repo, { commit, path, oid: version.oid }, text, wanted, compared);
    for (const name of new Set(Array.from(origins.values(), (one) => one.path))) await secrets.unlock(name, person);

    const mailmap = await readMailmap(repo);
    const nobody = signNow({ name: 'Not Committed Yet', email: 'not.committed.yet' });
    const rows = wanted.map((at) => {
      const { commit: last, path: name = path } = origins.get(at) ?? {};
      const author = last ? mailmap(last.author) : nobody;
      const hash = `${last?.parents.length === 0 ? '^' : ''}${last?.oid ?? NO_OID}`.slice(0, 8);
      const who = args.has('show-email') ? `<${author.email}>` : author.name;
      return { hash, name, who, when: formatDate(author, args.get('date') ?? 'iso'), number: String(at + 1), at };
    });
    const [names, whos, whens, numbers] = (['name', 'who', 'when', 'number'] as const).map((column) =>
      rows.reduce((most, row) => Math.max(most, row[column].length), 0),
    ) as [number, number, number, number];
    const wasRenamed = rows.some(({ name }) => name !== path);
    const lines = rows.map(({ hash, name, who, when, number, at }) => {
      const file = wasRenamed ? `${name.padEnd(names)} ` : '';
      const signature = args.has('s') ? '' : `(${who.padEnd(whos)} ${when.padEnd(whens)} `;
      return `${hash} ${file}${signature}${number.padStart(numbers)}) ${text[at]?.replace(/\n$/, '')}`;
    });
    print(linesOf(lines));
  },
};

/** From 0. */
function linesWanted(ranges: readonly string[], count: number): number[] {
  const bounds = ranges.map((range) => {
    const [whole, from, plus, to] = /^(\d*)(?:,(\+)?(\d*))?$/.exec(range) ?? [];
    if (!whole) throw new UsageFailure(`-L takes FROM,TO or FROM,+COUNT, not '${range}'.`);
    const first = Number(from || 1);
    if (first > count) throw new Failure('invalid', `the file has only ${count} lines.`);
    return [first, to ? Number(to) + (plus ? first - 1 : 0) : count].sort((a, b) => a - b);
  });
  const isWanted = (at: number) => !bounds.length || bounds.some(([from = 0, to = 0]) => from <= at + 1 && at < to);
  return Array.from({ length: count }, (_, at) => at).filter(isWanted);
}
