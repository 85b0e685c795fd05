// A tree of suites, tests and hooks, run one at a time. node:test and the stand-ins for Jest and Mocha are built on it.
import type { TestResult } from '../../job';
import { process } from '../builtins/process';
import { clearTimeout, setTimeout } from '../builtins/timers';
import type { AnyFunction } from '../errors';
import { host, watcher } from '../host';
import { now, runTask } from '../loop';
import { refusals } from '../refusals';
import { supervisor } from '../start';
import { type Call, callTest, describeFailure } from './outcomes';

export const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'] as const;

export type Options = {
  skip?: boolean | string;
  todo?: boolean | string;
  only?: boolean;
  timeout?: number;
  retries?: number;
};

export interface Node {
  name: string;
  kind: TestResult['kind'];
  options: Options;
  body?: AnyFunction;
  parent?: Node;
  children: Node[];
  hooks: Record<(typeof HOOKS)[number], AnyFunction[]>;
  result: TestResult;
  /** Settles when what has been started inside it so far is done. */
  queue: Promise<unknown>;
}

export interface Dialect {
  isChosen(node: Node): boolean;
  begin(node: Node): Call;
}

/** Thrown to end a test as skipped. */
export const SKIP = Symbol('skip');

export function nodeOf(
  kind: Node['kind'],
  name: string,
  parent?: Node,
  body?: AnyFunction,
  options: Options = {},
): Node {
  const result: TestResult = { name, kind, status: 'passed', milliseconds: 0, errors: [], notes: [], children: [] };
  const hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  const node: Node = { name, kind, options, body, parent, children: [], hooks, result, queue: Promise.resolve() };
  parent?.children.push(node);
  return node;
}

export const root = nodeOf('suite', '');

/** From the outermost suite down to `node`, without the root. */
export const lineage = (node: Node): Node[] => (node.parent ? [...lineage(node.parent), node] : []);

export const inherited = <Key extends keyof Options>(node: Node, key: Key): Options[Key] =>
  node.options[key] ?? (node.parent && inherited(node.parent, key));

/** Each test or hook that is under way, innermost last. */
export const underWay: { fail(error: unknown): void; limit(milliseconds?: number): void }[] = [];

export function fail({ result }: Node, error: unknown): void {
  watcher.hooks?.failed(error);
  result.errors.push(describeFailure(error));
}

/** Runs bodies or hooks until one fails, and says whether all went well. */
async function attempt(node: Node, works: AnyFunction[], call: Call): Promise<boolean> {
  for (const work of works) {
    const depth = underWay.length;
    let timer: unknown;
    try {
      await new Promise((resolve, reject) => {
        const limit = (milliseconds = 0) => {
          clearTimeout(timer);
          if (!milliseconds || milliseconds >= 2 ** 31 || watcher.hooks) return;
          timer = setTimeout(() => reject(new Error(`test timed out after ${milliseconds}ms`)), milliseconds);
        };
        underWay.push({ fail: reject, limit });
        limit(Reflect.get(work, 'timeout') ?? inherited(node, 'timeout'));
        callTest(work, call).then(resolve, reject);
      });
    } catch (error) {
      if (error === SKIP) node.options.skip = true;
      else fail(node, error);
      return false;
    } finally {
      underWay.length = depth;
      clearTimeout(timer);
    }
  }
  return true;
}

async function runTest(node: Node, dialect: Dialect): Promise<void> {
  const call = dialect.begin(node);
  const above = [root, ...lineage(node).slice(0, -1)];
  const refused = refusals.length;
  if (
    await attempt(
      node,
      above.flatMap(({ hooks }) => hooks.beforeEach),
      call,
    )
  ) {
    const isWell = await attempt(node, node.body ? [node.body] : [], call);
    await node.queue;
    if (isWell && call.verify) await attempt(node, [call.verify], call);
  }
  await attempt(node, [...above.toReversed().flatMap(({ hooks }) => hooks.afterEach), ...node.hooks.after], call);
  if (refusals.length > refused && !node.result.errors.length && !node.children.length) fail(node, refusals.at(-1));
  call.end?.();
}

const started = new WeakSet<Node>();

/** A `before` hook runs ahead of the first test that needs it, so a suite whose tests are all skipped runs no hook. */
async function prepare(node: Node, dialect: Dialect): Promise<boolean> {
  if (node.parent && !(await prepare(node.parent, dialect))) return false;
  started.add(node);
  const hooks = node.hooks.before.splice(0);
  if (hooks.length) await attempt(node, hooks, dialect.begin(node));
  return node.kind === 'test' || !(node.result.errors.length || node.options.skip);
}

export async function run(node: Node, dialect: Dialect): Promise<void> {
  const { parent = root, result, options } = node;
  if (node.kind === 'suite') await node.queue;
  if (!dialect.isChosen(node)) return;
  const startedAt = now();
  if (node.kind === 'suite') {
    for (const child of node.children) await run(child, dialect);
    if (started.has(node)) await attempt(node, node.hooks.after, dialect.begin(node));
  } else if (node.body && !options.skip && !inherited(parent, 'skip') && (await prepare(parent, dialect))) {
    for (let tries = inherited(node, 'retries') ?? 0; tries >= 0; tries--) {
      result.errors = [];
      await runTest(node, dialect);
      if (!result.errors.length) break;
    }
  } else if (!options.skip && !options.todo && [root, ...lineage(parent)].some((suite) => suite.result.errors.length))
    result.errors.push('It did not run, since its suite failed first.');
  else options.skip ||= !options.todo;
  const hasFailed = result.errors.length || result.children.some(({ status }) => status === 'failed');
  const reason = options.skip || options.todo;
  result.status = options.todo ? 'todo' : hasFailed ? 'failed' : options.skip ? 'skipped' : 'passed';
  result.reason = typeof reason === 'string' ? reason : undefined;
  result.milliseconds = now() - startedAt;
  if (parent === root) report(result);
  else parent.result.children.push(result);
}

export function report(result: TestResult): void {
  host.post.report(result);
  if (result.status === 'failed') process.exitCode = 1;
}

/** Runs the outermost `after` hooks, and reports what went wrong outside every test. */
export async function finish(dialect: Dialect): Promise<void> {
  await attempt(root, root.hooks.after.splice(0), dialect.begin(root));
  const errors = root.result.errors.splice(0);
  if (errors.length) report({ ...root.result, name: 'outside the tests', kind: 'test', status: 'failed', errors });
}

/** From now on, an error that nobody catches fails the running test, and so does waiting for what can never come. */
export function supervise(dialect: Dialect): void {
  supervisor.takeError = (error) => {
    underWay.at(-1)?.fail(error);
    return underWay.length > 0;
  };
  supervisor.resume = () => {
    const stuck = underWay.at(-1);
    const isUnfinished = Boolean(stuck || root.hooks.after.length || root.result.errors.length);
    if (stuck)
      runTask(() =>
        stuck.fail(new Error('Promise resolution is still pending but the event loop has already resolved')),
      );
    else if (isUnfinished) runTask(() => finish(dialect));
    return isUnfinished;
  };
}
