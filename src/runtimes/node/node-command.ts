// The `node` command: reads its options, then runs a script or test files.

import { utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { shellWord } from '../../core/shell-word';
import { Refusal } from '../gaps';
import type { Invocation } from '../program';
import { parseEnv } from './env-file';
import { allOf, type Flags, lastOf, readFlags } from './flags';
import {
  type Entry,
  type Extension,
  type Job,
  NODE_PATH,
  NODE_VERSION,
  type TestResult,
  TYPESCRIPT_LOADERS,
} from './job';
import { fileResult, hasFailed, nodeSummary, specLines, tapLines } from './report';
import { type NodeProgram, nodeSpares, runJob } from './run';
import { type RunFile, runTestFiles } from './test-files';
import { absolute, filesMatching, kindAt, textAt } from './tree';

const GRAMMAR = {
  valued: [
    ...['eval', 'print', 'require', 'import', 'loader', 'experimental-loader', 'input-type', 'env-file', 'run'],
    ...['env-file-if-exists', 'conditions', 'test-name-pattern', 'test-skip-pattern', 'test-reporter', 'test-timeout'],
    ...['test-reporter-destination', 'test-concurrency', 'disable-warning', 'project', 'tsconfig'],
  ],
  short: {
    e: 'eval',
    p: 'print',
    pe: 'print',
    r: 'require',
    v: 'version',
    c: 'check',
    C: 'conditions',
    h: 'help',
    P: 'project',
  },
  stopsAtOperand: true,
};

/** Options that tune the engine or turn on what is always on here. */
const HARMLESS =
  /^(experimental-|no-|trace-|max[-_]|stack[-_]|enable-source-maps|expose[-_]gc|harmony|test(-|$)|unhandled-rej|preserve-sym|pending-dep|throw-dep|esm$|transpile-only|files$|T$)/;

const USAGE = `Usage: node [options] [script | -e code | -p code | -] [arguments]
       node --test [files, folders or patterns]
Options: -r/--require, --import, --input-type, --env-file, -c/--check, --run, -v, --test-name-pattern,
  --test-skip-pattern, --test-only, --test-timeout, --test-reporter=spec|tap, --test-force-exit
`;

const SCRIPTS = '{js,cjs,mjs,ts,cts,mts}';
const TEST_FILES = [`**/{*.test,*-test,*_test,test-*,test}.${SCRIPTS}`, `**/test/**/*.${SCRIPTS}`];

export const node: NodeProgram = async (invocation, extension) => {
  const { cwd, stdin, stdout, stderr } = invocation;
  const flags = flagsOf(invocation);
  const has = (name: string) => flags.values.has(name);
  if (has('version') || has('help')) {
    stdout(utf8(has('help') ? USAGE : `v${NODE_VERSION}\n`));
    return 0;
  }
  const known = [...GRAMMAR.valued, 'check'];
  const unknown = [...flags.values.keys()].find((name) => !known.includes(name) && !HARMLESS.test(name));
  if (unknown) throw new Refusal(`this node has no option --${unknown} (node --help lists those that it has)`);
  const threshold = ['lines', 'branches', 'functions'].find((name) => has(`test-coverage-${name}`));
  if (threshold) throw new Refusal(`--test-coverage-${threshold} needs coverage, which is not measured`);
  if (has('experimental-test-coverage')) stderr(utf8('node: coverage is not measured here.\n'));
  const script = lastOf(flags, 'run');
  if (script)
    return invocation.shell(['npm run -s', ...[script, '--', ...flags.operands].map(shellWord)].join(' '), invocation);

  const job = await jobFor(invocation, flags);
  if (has('test')) return runTests(invocation, flags, job, extension);
  const code = lastOf(flags, 'print') ?? lastOf(flags, 'eval');
  const [file = '-', ...rest] = flags.operands;
  const type = lastOf(flags, 'input-type');
  const start = (entry: Entry, args: string[]) =>
    runScript(invocation, flags, { ...job, entry, argv: [NODE_PATH, ...args], stdin }, extension);
  if (code !== undefined) return start({ code, print: has('print'), type }, flags.operands);
  if (file !== '-') return start(has('check') ? { check: file } : { file }, [absolute(cwd, file), ...rest]);
  if (!stdin.length)
    throw new Failure('invalid', 'There is no interactive prompt here. Give a script, or code after -e.');
  return start({ code: new TextDecoder().decode(stdin), type, checksOnly: has('check') }, flags.operands);
};

function flagsOf({ argv, env }: Invocation): Flags {
  const args = argv.slice(1).filter((arg, at) => !(arg === '-e' && argv[at] === '-p'));
  const all = [...(env.NODE_OPTIONS?.match(/\S+/g) ?? []), ...args];
  const flags = readFlags(all, GRAMMAR);
  // `npm test -- --test-only` puts the option after the files.
  return flags.values.has('test') ? readFlags(all, { ...GRAMMAR, stopsAtOperand: false }) : flags;
}

type Common = Omit<Job, 'entry' | 'argv'>;

async function jobFor({ argv, cwd, env, machine }: Invocation, flags: Flags): Promise<Common> {
  const fromFiles = {};
  for (const name of allOf(flags, 'env-file', 'env-file-if-exists')) {
    const file = absolute(cwd, name);
    if (await kindAt(machine, file)) Object.assign(fromFiles, parseEnv(await textAt(machine, file)));
    else if (allOf(flags, 'env-file').includes(name)) throw new Failure('not_found', `${name}: not found`);
  }
  const loaders = allOf(flags, 'loader', 'experimental-loader');
  const foreign = loaders.find((name) => !TYPESCRIPT_LOADERS.test(name));
  if (foreign) throw new Refusal(`the loader ${foreign} cannot work, since modules take no hooks`);
  const preload = [...allOf(flags, 'require', 'import'), ...loaders];
  return {
    cwd,
    env: { ...fromFiles, ...env },
    preload: preload.filter((name) => !TYPESCRIPT_LOADERS.test(name)),
    bundlerRules: argv[0] !== 'node' || preload.some((name) => TYPESCRIPT_LOADERS.test(name)),
    tests: {
      namePatterns: allOf(flags, 'test-name-pattern'),
      skipPatterns: allOf(flags, 'test-skip-pattern'),
      only: flags.values.has('test-only'),
      forceExit: flags.values.has('test-force-exit'),
      timeout: Number(lastOf(flags, 'test-timeout')) || undefined,
    },
  };
}

function reporter({ stdout }: Invocation, flags: Flags) {
  const isTap = lastOf(flags, 'test-reporter') === 'tap';
  const startedAt = performance.now();
  const results: TestResult[] = [];
  return {
    results,
    add(result: TestResult) {
      stdout(
        utf8(isTap ? (results.length ? '' : 'TAP version 13\n') + tapLines(result, results.length) : specLines(result)),
      );
      results.push(result);
    },
    end: () => stdout(utf8(nodeSummary(results, performance.now() - startedAt, isTap))),
  };
}

async function runScript(invocation: Invocation, flags: Flags, job: Job, extension?: Extension): Promise<number> {
  const report = reporter(invocation, flags);
  const code = await runJob(nodeSpares, job, invocation, { extension, services: { report: report.add } });
  if (report.results.length) report.end();
  return code || Number(hasFailed(report.results));
}

async function runTests(invocation: Invocation, flags: Flags, job: Common, extension?: Extension): Promise<number> {
  const { machine, cwd } = invocation;
  const files: string[] = flags.operands.length ? [] : await filesMatching(machine, cwd, TEST_FILES);
  for (const operand of flags.operands) {
    const path = absolute(cwd, operand);
    const isFolder = (await kindAt(machine, path)) === 'folder';
    const inFolder = path.endsWith('/test') ? [`**/*.${SCRIPTS}`] : TEST_FILES;
    const found = await (isFolder ? filesMatching(machine, path, inFolder) : filesMatching(machine, cwd, [operand]));
    if (!found.length) throw new Failure('not_found', `Could not find '${operand}'`);
    files.push(...found);
  }
  const report = reporter(invocation, flags);
  const runFile: RunFile = (file, own, services) =>
    runJob(nodeSpares, { ...job, entry: { file }, argv: [NODE_PATH, file] }, own, {
      extension,
      services,
    });
  const isFiltered = job.tests?.namePatterns.length || job.tests?.skipPatterns.length || job.tests?.only;
  await runTestFiles(
    [...new Set(files)].filter((file) => !/\.d\.[cm]?ts$/.test(file)),
    invocation,
    runFile,
    (file, results) => {
      for (const result of results.length || isFiltered ? results : [fileResult(file)]) report.add(result);
    },
    Boolean(extension),
  );
  report.end();
  return Number(hasFailed(report.results));
}
