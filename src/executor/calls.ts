// Runs calls, each on a layer of its own, and gives back what came of them as data.
import { type ChangeSet, invert } from '../core/change';
import { cut } from '../core/cut';
import { Failure, toFailure } from '../core/failure';
import { someOf } from '../core/format';
import type { CallHost, Person } from '../core/question';
import { outsideGit } from '../core/review/items';
import type { CallOutcome, PreparedCall, RunOptions, Sighting } from '../core/tool';
import { safeName } from '../core/tool-names';
import type { Executor, ToolSet } from '../tools/set';
import type { ToolContext } from '../tools/tool';
import type { Draft } from '../workspace/draft';
import { withChanges } from '../workspace/overlay';
import { beginWork } from '../workspace/workspace';
import { checkRewrites, noting, recordShown } from './seen';

/** What a card keeps of one output, in characters. */
const MOST_KEPT = 1_000_000;
/** A check that takes longer goes on during the review. */
const QUICK_CHECK_MS = 100;
const OUTPUT_INTERVAL_MS = 50;

export class Calls {
  readonly #running = new Map<string, AbortController>();
  readonly #late = new Map<string, Promise<string>>();
  #sightings = new Map<string, Sighting[]>();

  constructor(
    private readonly executor: Pick<Executor, 'workspace' | 'registry'>,
    private readonly sets: readonly ToolSet[],
    private readonly draft: Draft,
    private readonly host: CallHost,
  ) {}

  /** Replaces what the model is taken to have seen. */
  setSightings(sightings: readonly Sighting[]): void {
    this.#sightings = new Map();
    this.#remember(sightings);
  }

  cancel(callId: string): void {
    this.#running.get(callId)?.abort(new Failure('cancelled', 'Cancelled before it finished.'));
  }

  /** Never rejects. */
  async run(callId: string, call: PreparedCall, options: RunOptions): Promise<CallOutcome> {
    const controller = new AbortController();
    this.#running.set(callId, controller);
    const person: Person = {
      allow: (permission) => this.host.allow(permission, callId),
      fill: (form) => this.host.fill(form, callId),
    };
    const screen = (text: string) => this.draft.secrets.screen(text, person);
    try {
      return await this.#attempt(callId, call, options, controller.signal, person);
    } catch (error) {
      const { type, message, output } = toFailure(error);
      const told = [await screen(cut(message, options.limit).text), ignoredNote(call)].filter(Boolean).join(' ');
      const shown = output && (await screen(cut(output, options.limit, { keepEnd: true }).text));
      return { ok: false, failure: { type, message: told, output: shown } };
    } finally {
      this.#running.delete(callId);
    }
  }

  async #attempt(
    callId: string,
    call: PreparedCall,
    options: RunOptions,
    signal: AbortSignal,
    person: Person,
  ): Promise<CallOutcome> {
    const { workspace, registry } = this.executor;
    const { tool, spec } = registry.find(call.name) ?? {};
    if (!tool) throw new Failure('not_found', `The tool ${call.name} has been removed.`);
    const readOnly = options.readOnly ?? (call.effects.includes('change') ? undefined : `${call.name} may only read`);
    const work = beginWork(workspace, { draft: this.draft, readOnly, person });
    const sightings: Sighting[] = [];
    const { files, use } = noting(work.files);
    const context: ToolContext = {
      ...work,
      files,
      draft: this.draft,
      callId,
      signal,
      limit: options.limit,
      vision: options.vision,
      output: batched((text) => this.host.output(callId, text)),
      askInCard: (question) => this.host.askInCard(question, callId),
      delegate: (task) => this.host.delegate(task, callId),
      sightings: (path) => this.#sightings.get(path) ?? [],
      saw: (sighting) => sightings.push(sighting),
    };

    const returned = await tool.run(call.input, context);
    signal.throwIfAborted();
    const output = typeof returned === 'string' ? { text: returned } : returned;
    const proposal = await work.finish();
    const shown = cut(output.text, options.limit, output);
    const told = await work.secrets.screen(shown.text, person);
    // With a value withheld, the model could not write the lines back as they are.
    output.onCut?.(told === shown.text ? shown : { ...shown, keptLines: 0 });
    if (spec?.set !== 'files' && !sightings.length) {
      await checkRewrites(proposal.changes, use, call.input, context);
      await recordShown(use, call.input, told, context);
    }

    const remarks = await this.#earlyRemarks(callId, outsideGit(proposal.changes), options.limit, signal);
    signal.throwIfAborted();
    this.#remember(sightings);

    const framed = (text: string) => [output.header, text, ignoredNote(call), remarks].filter(Boolean).join('\n');
    const whole = shown.truncated ? framed(output.text.slice(0, MOST_KEPT)) : undefined;
    return {
      ok: true,
      text: framed(told),
      whole,
      changed: output.changed,
      images: output.images,
      proposal,
      sightings,
    };
  }

  /** What the checks say of a call's changes, if they are quick. Otherwise it is kept for `lateRemarks`. */
  async #earlyRemarks(callId: string, changes: ChangeSet, limit: number, signal: AbortSignal): Promise<string> {
    if (!changes.length) return '';
    const { blobs } = this.executor.workspace;
    const { files } = this.draft;
    // Both sides stay as they are now, whatever is drafted or written while the checks run.
    const before = withChanges(files.copy(), invert(changes), blobs);
    const touched = [...new Set([...files.paths, ...changes.map(({ path }) => path)])];
    const comparison = { changes, before, after: withChanges(before, changes, blobs), touched };
    const remarks = Promise.all(this.sets.map((set) => set.afterChange?.(comparison, signal).catch(() => ''))).then(
      (all) => cut(all.filter(Boolean).join('\n'), limit / 2).text,
    );
    const early = await Promise.race([
      remarks,
      new Promise<null>((resolve) => setTimeout(resolve, QUICK_CHECK_MS, null)),
    ]);
    if (early === null) this.#late.set(callId, remarks);
    return early ?? '';
  }

  /** By call: what the checks that were slow have to say. */
  async lateRemarks(): Promise<[string, string][]> {
    const late = [...this.#late];
    this.#late.clear();
    return Promise.all(late.map(async ([callId, remarks]): Promise<[string, string]> => [callId, await remarks]));
  }

  #remember(sightings: readonly Sighting[]): void {
    for (const sighting of sightings) {
      const earlier = this.#sightings.get(sighting.path) ?? [];
      const isSame = ({ hash, from, to }: Sighting) =>
        hash === sighting.hash && from === sighting.from && to === sighting.to;
      this.#sightings.set(sighting.path, [...earlier.filter((one) => !isSame(one)), sighting]);
    }
  }
}

const ignoredNote = ({ name, ignored }: PreparedCall) =>
  ignored &&
  `[Ignored, since ${name} has no such argument: ${someOf(ignored.map(safeName))}. The call ran without it.]`;

/** Endless output costs the page one message in each interval. */
function batched(send: (text: string) => void): (text: string) => void {
  let waiting = '';
  const flush = () => {
    send(waiting);
    waiting = '';
  };
  return (text) => {
    if (!text) return;
    if (!waiting) setTimeout(flush, OUTPUT_INTERVAL_MS);
    waiting = (waiting + text).slice(-MOST_KEPT);
  };
}
