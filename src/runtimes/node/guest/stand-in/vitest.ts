// Runs one file written for Vitest, on Vitest's own runner, matchers and spies.
import * as runner from '@vitest/runner';
import * as spy from '@vitest/spy';
import { setSafeTimers } from '@vitest/utils/timers';
import type { StandInJob, TestResult } from '../../job';
import { fileResult } from '../../report';
import { process } from '../builtins/process';
import { timerPromises } from '../builtins/timers';
import type { AnyFunction } from '../errors';
import { setGlobals } from '../globals';
import { watcher } from '../host';
import { importFrom } from '../modules/loader';
import { rules } from '../modules/rules';
import { refusals } from '../refusals';
import { supervisor } from '../start';
import { useRealTimers, waitFor } from '../testing/clock';
import { describeFailure } from '../testing/outcomes';
import { report } from '../testing/suites';
import { chai, makeExpect } from './expect';
import { chaining, timeControls } from './fake-time';
import { automock, type MakeMock, moduleMocks } from './module-mocks';
import { importSetup } from './project';
import { openSnapshots } from './snapshots';

/** Sets a property for a while, and puts all of them back. */
function stubsOn(owner: Record<PropertyKey, unknown>, set: (name: string, value: unknown) => void) {
  const originals = new Map<string, PropertyDescriptor | undefined>();
  const stub = (name: string, value: unknown) => {
    if (!originals.has(name)) originals.set(name, Object.getOwnPropertyDescriptor(owner, name));
    set(name, value);
  };
  const restore = () => {
    for (const [name, original] of originals) {
      if (original) Object.defineProperty(owner, name, original);
      else delete owner[name];
    }
    originals.clear();
  };
  return [stub, restore] as const;
}

function makeVi(config: runner.VitestRunnerConfig) {
  const makeMock: MakeMock = (original) => spy.fn(original);
  const modules = moduleMocks(makeMock);
  const [stubGlobal, unstubAllGlobals] = stubsOn(globalThis, (name, value) => setGlobals({ [name]: value }));
  const [stubEnv, unstubAllEnvs] = stubsOn(process.env, (name, value) =>
    value === undefined ? delete process.env[name] : Reflect.set(process.env, name, value),
  );
  return chaining({
    ...{ ...spy, ...timeControls, stubGlobal, unstubAllGlobals, stubEnv, unstubAllEnvs, waitFor },
    ...{ mock: modules.mock, doMock: modules.mock, unmock: modules.unmock, doUnmock: modules.unmock },
    ...{ importActual: modules.actual, importMock: modules.mocked, resetModules: modules.resetModules },
    mocked: (value: unknown) => value,
    mockObject: (value: unknown, options?: { spy?: boolean }) => automock(value, makeMock, options?.spy),
    hoisted: (work: AnyFunction) => work(),
    defineHelper: (work: AnyFunction) => work,
    waitUntil: (work: AnyFunction, options?: object) =>
      waitFor(async () => (await work()) || Promise.reject(new Error('Timed out in waitUntil.')), options),
    dynamicImportSettled: () => timerPromises.setImmediate(),
    setConfig: (more: object) => void Object.assign(config, watcher.hooks ? {} : more),
    resetConfig() {},
  });
}

/** Types are gone by the time a test runs, so a check of them does nothing, as in Vitest. */
const typeCheck: AnyFunction = new Proxy(() => {}, {
  get: (_, name) => (name === 'then' ? undefined : typeCheck),
  apply: () => typeCheck,
});

const nameOf = (task: runner.Task): string => (task.suite ? `${nameOf(task.suite)} > ${task.name}` : task.name);

function toResult(task: runner.Task): TestResult {
  const { state = 'skip', errors = [], duration = 0 } = task.result ?? {};
  const status = state === 'fail' ? 'failed' : state === 'pass' ? 'passed' : task.mode === 'todo' ? 'todo' : 'skipped';
  return {
    ...{ name: task.name, kind: task.type, status, milliseconds: duration, notes: [] },
    errors: errors.map(describeFailure),
    children: task.type === 'suite' ? task.tasks.map(toResult) : [],
  };
}

export async function runVitest({
  plan,
  files: [file = ''],
  namePattern,
  updateSnapshots,
}: NonNullable<StandInJob['run']>) {
  setSafeTimers();
  const timeout = watcher.hooks ? 0 : plan.timeout;
  const config: runner.VitestRunnerConfig = {
    ...{
      root: plan.root,
      setupFiles: plan.setup,
      name: undefined,
      passWithNoTests: plan.passWithNoTests,
      allowOnly: !process.env.CI,
    },
    ...{
      testTimeout: timeout,
      hookTimeout: 2 * timeout,
      retry: plan.retries,
      maxConcurrency: 5,
      chaiConfig: undefined,
    },
    ...{ includeTaskLocation: false, tags: [], tagsFilter: undefined, strictTags: false },
    testNamePattern: namePattern ? new RegExp(namePattern) : undefined,
    sequence: { seed: 1, hooks: 'stack', setupFiles: 'list' },
  };
  const { expect, begin, verify, forOneTest } = makeExpect();
  const snapshots = await openSnapshots('vitest', file, updateSnapshots, () => expect.getState().currentTestName ?? '');
  expect.extend(snapshots.matchers);
  Object.assign(expect, { addSnapshotSerializer: snapshots.addSerializer });
  const vi = makeVi(config);
  const { describe, suite, it, test, beforeAll, afterAll, beforeEach, afterEach, aroundAll, aroundEach } = runner;
  const api = {
    ...{ describe, suite, it, test, beforeAll, afterAll, beforeEach, afterEach, aroundAll, aroundEach },
    ...{ onTestFailed: runner.onTestFailed, onTestFinished: runner.onTestFinished, expect, vi, vitest: vi, chai },
    ...{ assert: chai.assert, should: chai.should, expectTypeOf: typeCheck, assertType: typeCheck },
  };
  rules.provided = (name) => (name === 'vitest' ? api : undefined);
  if (plan.globals) setGlobals(api);
  const stray: string[] = [];
  supervisor.takeError = (error) => {
    watcher.hooks?.failed(error);
    return Boolean(stray.push(describeFailure(error)));
  };
  let refused = 0;
  const verifiers = new WeakMap<runner.Task, () => void>();

  const [collected] = await runner.startTests([file], {
    config,
    importFile: (name, source) => (source === 'setup' ? importSetup(plan, name) : importFrom(name, file)),
    onBeforeTryTask(task) {
      for (const action of plan.beforeEach) Reflect.get(vi, action)();
      begin(nameOf(task));
      const own = forOneTest();
      Object.assign(task.context, { expect: own.expect });
      verifiers.set(task, own.verify);
      refused = refusals.length;
    },
    async runTask(task) {
      try {
        await runner.getFn(task)();
      } catch (error) {
        if (Reflect.get(Object(error), 'code') !== 'VITEST_PENDING') watcher.hooks?.failed(error);
        throw error;
      }
    },
    onAfterTryTask(task) {
      if (!task.concurrent) verify();
      verifiers.get(task)?.();
      if (refusals.length > refused) throw refusals.at(-1);
    },
  });
  useRealTimers();
  await timerPromises.setTimeout(1);
  const keepUnrun = (task: runner.Task): unknown =>
    task.type === 'suite' ? task.tasks.map(keepUnrun) : task.result?.state !== 'pass' && snapshots.keep(nameOf(task));
  const { children, errors } = toResult(collected as runner.File);
  collected?.tasks.forEach(keepUnrun);
  if (!errors.length) await snapshots.close();
  children.forEach(report);
  if (errors.length) report(fileResult('the file as a whole', errors.join('\n')));
  if (stray.length) report(fileResult('an error that nothing caught', stray.join('\n')));
}
