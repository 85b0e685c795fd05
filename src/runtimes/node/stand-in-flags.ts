// The command lines of Vitest, Jest and Mocha: what the stand-in follows, ignores and refuses.
import { Refusal } from '../gaps';
import { allOf, type Flags, lastOf, readFlags } from './flags';
import type { Plan, Runner } from './job';

const words = (text: string) => text.split(/\s+/);

const FOLLOWED_VALUES = words(`config testNamePattern reporter root rootDir dir environment env testEnvironment timeout
  testTimeout exclude ignore require import file grep fgrep ui spec retry retries testPathPattern testPathPatterns
  testPathIgnorePatterns testMatch setupFiles setupFilesAfterEnv`);

const FOLLOWED_SWITCHES = words('update globals recursive verbose passWithNoTests invert ci listTests');

/** Their values must not be taken for the names of test files. */
const IGNORED_VALUES = words(`reporters maxWorkers minWorkers maxConcurrency pool project slow extension outputFile mode
  reporter-option reporter-options loader jobs shard seed selectProjects coverageDirectory coverageReporters
  coverageProvider coverageThreshold collectCoverageFrom coverage.reporter coverage.provider coverage.include
  coverage.exclude hookTimeout node-option watch-files`);

/** What they ask for is so here anyway. */
const MOOT = /^(run|runInBand|watch(All)?|(no-)?(colors?|cache|watch|coverage)|exit|forceExit|silent)$/;

const SHORT = { c: 'config', t: 'testNamePattern', u: 'update', updateSnapshot: 'update', h: 'help' };

const SHORTS: Record<Runner, Record<string, string>> = {
  vitest: { ...SHORT, r: 'root', w: 'watch' },
  jest: { ...SHORT, i: 'runInBand', w: 'maxWorkers', b: 'bail' },
  mocha: {
    ...{ t: 'timeout', r: 'require', g: 'grep', f: 'fgrep', i: 'invert', R: 'reporter', u: 'ui', s: 'slow' },
    ...{ h: 'help', b: 'bail', w: 'watch', j: 'jobs', O: 'reporter-option', n: 'node-option' },
  },
};

export function standInFlags(runner: Runner, args: string[]): Flags {
  // A switch may have its value apart, as in `--bail 1` and `--watch false`.
  const joined = args.join('\0').replace(/(?<=(?:^|\0)--[\w.-]+)\0(?=(\d+|true|false)(\0|$))/g, '=');
  const grammar = { valued: [...FOLLOWED_VALUES, ...IGNORED_VALUES], short: SHORTS[runner] };
  const flags = readFlags(joined ? joined.split('\0') : [], grammar);
  const [action = ''] = runner === 'vitest' ? flags.operands : [];
  const refused = /^(bench|related|init)$/.test(action)
    ? action
    : ['--typecheck', '--typecheck.only', '--findRelatedTests'].find((name) => flags.values.has(name.slice(2)));
  if (refused) throw new Refusal(`the stand-in for ${runner} has no ${refused}`);
  if (/^(run|watch|dev|list)$/.test(action)) flags.operands.shift();
  if (action === 'list') flags.values.set('listTests', ['']);
  return flags;
}

export const ignoredIn = ({ values }: Flags): string[] =>
  [...values.keys()]
    .filter((name) => !FOLLOWED_VALUES.includes(name) && !FOLLOWED_SWITCHES.includes(name) && !MOOT.test(name))
    .map((name) => `--${name}`);

export function namePatternIn(flags: Flags): string | undefined {
  const pattern = allOf(flags, 'testNamePattern', 'grep')[0] ?? lastOf(flags, 'fgrep')?.replace(/\W/g, '\\$&');
  return pattern && flags.values.has('invert') ? `^(?!.*(?:${pattern}))` : pattern;
}

export function withFlags(plan: Plan, flags: Flags): Plan {
  const ui = lastOf(flags, 'ui');
  if (ui && !['bdd', 'tdd'].includes(ui))
    throw new Refusal(`the stand-in for mocha has the bdd and tdd interfaces, and not ${ui}`);
  const timeout = allOf(flags, 'timeout', 'testTimeout')[0];
  return {
    ...plan,
    include: flags.values.get('testMatch') ?? plan.include,
    exclude: [...plan.exclude, ...allOf(flags, 'exclude', 'ignore')],
    ignoring: [...plan.ignoring, ...allOf(flags, 'testPathIgnorePatterns').map((source) => new RegExp(source))],
    setup: [...plan.setup, ...allOf(flags, 'require', 'import', 'file', 'setupFiles', 'setupFilesAfterEnv')],
    environment: allOf(flags, 'environment', 'env', 'testEnvironment')[0] ?? plan.environment,
    globals: plan.globals || flags.values.has('globals'),
    timeout: timeout ? Number.parseFloat(timeout) * (/\ds$/.test(timeout) ? 1000 : 1) : plan.timeout,
    retries: Number(allOf(flags, 'retry', 'retries')[0] ?? plan.retries),
  };
}
