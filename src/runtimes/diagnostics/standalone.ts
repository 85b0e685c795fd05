// The checkers that read one file at a time: Ruff, the data formats and the grammars.
import { messageOf } from '../../core/failure';
import { formatSize } from '../../core/format';
import type { Path } from '../../core/path';
import { candidates, nothingSkipped } from '../../workspace/cache/candidates';
import type { View } from '../../workspace/cache/shown';
import { ANYTHING } from '../../workspace/cache/trigrams';
import { DisposableWorker } from '../disposable';
import type { Fault } from '../syntax/faults';
import { grammarOf, LARGEST_PARSED_FILE } from '../syntax/grammars';
import { withGrammar } from '../syntax/syntax';
import type { dataChecker } from './data/data-worker';
import { checkerOf, dataFormatOf } from './kinds';
import { joinOutcomes, noOutcome, type Outcome, spanIn, syntaxOutcome, syntaxProblem } from './problem';
import { checkPython } from './python/python';
import { settingsFinder } from './python/settings';
import { runStep } from './step';

/** After the first few, syntax errors mostly follow from each other. */
const MOST_FAULTS = 10;

const dataWorker = new DisposableWorker<typeof dataChecker>(
  () => new Worker(new URL('./data/data-worker.ts', import.meta.url), { type: 'module' }),
);

/** By the buffer that holds a file's text, which the cache keeps for as long as the file stays the same. */
const remembered = new WeakMap<ArrayBuffer, { key: string; outcome: Outcome }>();

/** It stops between files once `stop` fires. `cached` says that the files are among those that the cache holds. */
export async function checkStandalone(view: View, files: Path[], cached: boolean, stop: AbortSignal): Promise<Outcome> {
  const settingsOf = settingsFinder(view.raw);
  const outcomes: Outcome[] = [];
  const broken = new Set<string | undefined>();
  const note = (about: string, name: string) => outcomes.push({ ...noOutcome(), notes: [{ about, name }] });

  async function check(path: Path, bytes: Uint8Array<ArrayBuffer>): Promise<Outcome> {
    const settings = checkerOf(path) === 'python' ? await settingsOf(path) : undefined;
    const key = JSON.stringify([path, settings]);
    const known = remembered.get(bytes.buffer);
    if (known?.key === key) return known.outcome;
    const text = new TextDecoder().decode(bytes);
    const outcome = settings
      ? await checkPython(path, text, settings)
      : outcomeOf(path, text, await faultsOf(path, text));
    if (cached) remembered.set(bytes.buffer, { key, outcome });
    return outcome;
  }

  for await (const batch of candidates(view, { files, cached }, { need: ANYTHING, skipped: nothingSkipped() })) {
    for (const { path, bytes } of batch) {
      const kind = dataFormatOf(path) ?? grammarOf(path);
      if (stop.aborted) return joinOutcomes(outcomes);
      if (bytes.length > LARGEST_PARSED_FILE) note(`Over ${formatSize(LARGEST_PARSED_FILE)}, so not checked`, path);
      else if (!broken.has(kind)) {
        try {
          outcomes.push(await check(path, bytes));
        } catch (error) {
          note(`The ${kind} check failed`, `${path} (${messageOf(error)})`);
          // An engine that cannot be downloaded would fail again for each file.
          if (/load|fetch/i.test(messageOf(error))) broken.add(kind);
        }
      }
    }
  }
  return joinOutcomes(outcomes);
}

async function faultsOf(path: Path, text: string): Promise<Fault[] | undefined> {
  const format = dataFormatOf(path);
  if (format) return runStep(dataWorker, (checker) => checker.dataFaults(format, text));
  const grammar = grammarOf(path);
  // Some grammars want the last line ended, where the languages do not.
  return grammar && withGrammar(grammar, (engine) => engine.faults(grammar, `${text}\n`));
}

function outcomeOf(path: Path, text: string, faults?: Fault[]): Outcome {
  if (!faults) return noOutcome();
  const problems = faults
    .slice(0, MOST_FAULTS)
    .map(({ from, to, message }) => syntaxProblem(path, spanIn(text, from, to), message))
    .filter(({ line }, at, all) => all[at - 1]?.line !== line);
  return syntaxOutcome(path, problems);
}
