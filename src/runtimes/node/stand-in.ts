// The `vitest`, `jest` and `mocha` commands. The real ones need processes and native code, so this stands in for them.
import picomatch from 'picomatch/posix';
import { utf8 } from '../../core/bytes';
import type { Invocation } from '../program';
import { openSandbox } from '../sandbox/sandbox';
import { keepSpares } from '../sandbox/spares';
import { pathsMatching } from '../search/paths';
import { allOf, type Flags, lastOf } from './flags';
import code from './guest/stand-in/main.ts?guest';
import { type Guest, NODE_PATH, type Plan, type Runner, type StandInJob, type TestResult } from './job';
import { failuresIn, flatten, hasFailed, specLines, tally } from './report';
import { type NodeProgram, runJob } from './run';
import { ignoredIn, namePatternIn, standInFlags, withFlags } from './stand-in-flags';
import { type RunFile, runTestFiles } from './test-files';
import { absolute, filesMatching, kindAt } from './tree';

const spares = keepSpares(() => openSandbox<Guest<StandInJob>>({ code }));

const NAMES = { vitest: 'Vitest', jest: 'Jest', mocha: 'Mocha' };

const USAGE =
  'Give test files or filters, and -t/--grep, --config, --timeout, --update, --reporter=verbose or --passWithNoTests.';

export const standIn =
  (runner: Runner): NodeProgram =>
  async (invocation, extension) => {
    const { argv, cwd, env } = invocation;
    const say = (text: string) => invocation.stdout(utf8(text));
    const flags = standInFlags(runner, argv.slice(1));
    const has = (...names: string[]) => allOf(flags, ...names).some((value) => value !== 'false');
    say(
      `This is Lathe's stand-in for ${NAMES[runner]}, not the real runner. It runs once, with no plugins, coverage or type check.\n`,
    );
    if (has('help', 'version')) return say(`${USAGE}\n`) ?? 0;
    const ignored = ignoredIn(flags);
    if (ignored.length) say(`It ignores ${ignored.join(', ')}.\n`);

    const startedAt = performance.now();
    const root = absolute(cwd, allOf(flags, 'root', 'rootDir')[0] ?? '.');
    const job: StandInJob = {
      runner,
      argv: [NODE_PATH, runner],
      cwd: root,
      env: has('ci') ? { ...env, CI: 'true' } : env,
      config: lastOf(flags, 'config'),
    };
    const found: { plan?: Plan } = {};
    const planned = (plan: Plan) => void Object.assign(found, { plan });
    const planning = await runJob(spares, job, invocation, { services: { planned } });
    if (!found.plan) return planning || 1;
    const plan = withFlags(found.plan, flags);
    const files = await testFiles(runner, plan, flags, invocation);
    if (!files.length) {
      say(
        `No test files found${flags.operands.length ? ` for ${flags.operands.join(' ')}` : ''}. Looked for: ${plan.include.join(', ')}\n`,
      );
      return Number(!plan.passWithNoTests && !has('passWithNoTests'));
    }

    if (has('listTests')) return say(`${files.join('\n')}\n`) ?? 0;

    const namePattern = namePatternIn(flags);
    const isVerbose = has('verbose') || lastOf(flags, 'reporter') === 'verbose';
    const groups: TestResult[] = [];
    const show = (group: TestResult) => {
      groups.push(group);
      const tests = flatten([group]).filter(({ kind }) => kind === 'test');
      say(isVerbose ? specLines(group) : `${group.status === 'failed' ? '✖' : '✔'} ${group.name}: ${tally(tests)}\n`);
    };
    // Mocha's files share one process, and may rely on that.
    const isShared = runner === 'mocha';
    const runFile: RunFile = (file, own, services) => {
      const run = { plan, files: isShared ? files : [file], namePattern, updateSnapshots: has('update') };
      return runJob(spares, { ...job, cwd: isShared ? root : plan.root, run }, own, {
        extension,
        services,
      });
    };
    await runTestFiles(
      isShared ? ['mocha'] : files,
      invocation,
      runFile,
      (file, children) => {
        if (isShared) return children.forEach(show);
        const name = file.replace(`${cwd}/`, '');
        const milliseconds = children.reduce((sum, child) => sum + child.milliseconds, 0);
        const status = hasFailed(children) ? 'failed' : 'passed';
        show({ name, kind: 'suite', status, milliseconds, errors: [], notes: [], children });
      },
      Boolean(extension),
    );
    const tests = flatten(groups).filter(({ kind }) => kind === 'test');
    const broken = flatten(groups).filter(({ kind, errors }) => kind === 'suite' && errors.length).length;
    say(`${failuresIn(groups, 'FAIL')}\n${isShared ? '' : `Test files: ${tally(groups)}\n`}`);
    say(`Tests: ${tally(tests)}${broken ? `, and ${broken} failed outside the tests` : ''}\n`);
    say(`Duration: ${Math.round(performance.now() - startedAt)}ms\n`);
    return Number(hasFailed(groups));
  };

async function testFiles(runner: Runner, plan: Plan, flags: Flags, invocation: Invocation): Promise<string[]> {
  const { machine, cwd, signal } = invocation;
  const filters = [...flags.operands, ...allOf(flags, 'spec', 'testPathPattern', 'testPathPatterns', 'dir')];
  const patterns = runner === 'mocha' && filters.length ? filters.splice(0) : [...plan.include];
  for (const [at, pattern] of patterns.entries()) {
    if ((await kindAt(machine, absolute(plan.root, pattern))) !== 'folder') continue;
    patterns[at] =
      `${pattern.replace(/\/$/, '')}/${flags.values.has('recursive') || plan.recursive ? '**/' : ''}*.{js,cjs,mjs,ts,tsx}`;
  }
  const files = await filesMatching(machine, plan.root, patterns, signal);
  const fromRoot = (file: string) => file.slice(plan.root.length + 1);
  const exclusions = plan.exclude.map((pattern) => picomatch.makeRe(pattern.replace(/^\.\//, ''), { dot: true }));
  const excluded = await pathsMatching([...files, ...files.map(fromRoot)], exclusions, signal);
  const ignored = await pathsMatching(files, plan.ignoring, signal);
  const configured = await pathsMatching(files, plan.matching, signal);
  const filtered = await pathsMatching(files, runner === 'jest' ? filters.flatMap(asExpression) : [], signal);
  const isWanted = (file: string, filter: string) =>
    file.startsWith(absolute(cwd, filter)) || file.slice(plan.root.length).toLowerCase().includes(filter.toLowerCase());
  return files.filter(
    (file) =>
      !excluded.has(file) &&
      !excluded.has(fromRoot(file)) &&
      !file.endsWith('.d.ts') &&
      !ignored.has(file) &&
      (!plan.matching.length || configured.has(file)) &&
      (!filters.length || filtered.has(file) || filters.some((filter) => isWanted(file, filter))),
  );
}

function asExpression(source: string): RegExp[] {
  try {
    return [new RegExp(source, 'i')];
  } catch {
    return [];
  }
}
