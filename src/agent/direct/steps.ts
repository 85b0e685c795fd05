// The direct way of working, for small models: Lathe finds the files, the model writes them anew, and Lathe checks.
// Each step is a reply with ordinary calls, which the turn's loop runs as it runs any model's.
import { untilAborted } from '../../core/abort';
import { type Call, callsIn, note } from '../../core/chat';
import { cut } from '../../core/cut';
import { type Excerpt, excerptsIn, NO_LOOSE_ENDS } from '../../core/direct/excerpt';
import { isProseFile, type Wish } from '../../core/direct/wish';
import type { ModelReply } from '../../core/model';
import type { Path } from '../../core/path';
import type { Ports } from '../ports';
import type { Answer } from '../request';
import { budgetFor, CHARACTERS_PER_TOKEN } from '../tokens';
import { askDirectly } from './ask';
import { type Plan, type Planned, planFor } from './plan';
import { directRequest, instructionIn, pathsChangedIn, SHOW_FILES, wishIn } from './prompt';
import { readReply } from './reply';
import { digestOf, placesOf } from './test-log';

/** The first reply and its retries. */
const MOST_REPLIES = 4;
const MOST_SHOWN_CHARACTERS = 12_000;
const LONGEST_OUTPUT = 1500;
const LONGEST_RULES = 1500;
const LONGEST_DIFF = 4000;

/** What the model is told with its next request. The places in `log`, or else the files in `wanted`, are shown. */
type Feedback = {
  text: string;
  log?: string;
  wanted?: string[];
  forPerson?: string;
  /** It is dropped unless it leads to a file that the model changed. */
  onlyIfAboutChanges?: boolean;
  /** The last reply changed nothing. */
  onlyCopied?: boolean;
  /** The work may be complete as it is, so a reply that changes nothing ends it. */
  isDoubt?: boolean;
};

type Steps<Result> = AsyncGenerator<Answer, Result>;

/** The loop must have run an answer's calls, and recorded them as the chat's latest, before it asks for the next. */
export async function* directSteps(ports: Ports, signal: AbortSignal): Steps<void> {
  const { info } = await untilAborted(ports.model(), signal);
  const limit = Math.min(MOST_SHOWN_CHARACTERS, Math.floor((budgetFor(info).room() * CHARACTERS_PER_TOKEN) / 3));
  yield* new DirectWork(ports, signal, limit).steps();
}

class DirectWork {
  readonly #wish: Wish;
  readonly #changed: Set<Path>;
  readonly #warned = new Set<string>();
  readonly #originals: Excerpt[] = [];

  constructor(
    private readonly ports: Ports,
    private readonly signal: AbortSignal,
    private readonly limit: number,
  ) {
    const { message, earlier } = instructionIn(ports.chat.messages());
    // After Stop and Continue, what was drafted for this instruction is checked first.
    const isDrafted = ports.draft.state() !== 'empty';
    this.#changed = new Set(isDrafted ? pathsChangedIn(ports.chat.messages().slice(earlier.length)) : []);
    this.#wish = wishIn(message?.text ?? '', ports.settings().mode);
  }

  async *steps(): Steps<void> {
    const { chat, project } = this.ports;
    const opening = yield* this.#open();
    if (opening === 'done') return;
    let feedback = opening;
    const asked = new Set<string>();
    for (let replies = 0; replies < MOST_REPLIES; replies++) {
      const shown = yield* this.#show(feedback);
      if (feedback?.onlyIfAboutChanges && !shown.some(({ path }) => this.#changed.has(path))) {
        const forPerson = 'The failing tests do not lead to a changed file, so the model was not asked to mend them.';
        chat.add(note({ forPerson }));
        return;
      }
      // At temperature 0 the same request would only get the same reply.
      const request = JSON.stringify([shown, feedback?.text]);
      if (asked.has(request)) break;
      asked.add(request);
      const paths = shown.filter(({ readOnly }) => !readOnly).map(({ path }) => path);
      for (const forModel of await project.folderRules(paths, LONGEST_RULES)) chat.add(note({ forModel }));
      if (feedback?.text) chat.add(note({ forModel: feedback.text }));
      feedback = yield* this.#answer(shown, feedback);
      if (!feedback) return;
    }
    const forPerson = `The model did not get this right. ${feedback?.forPerson ?? ''} Say more exactly what to change and where, or choose a larger model.`;
    chat.add(note({ forPerson, level: 'warning' }));
  }

  /** What Lathe finds out by itself before the first request. */
  async *#open(): Steps<Feedback | 'done' | undefined> {
    const { aboutFailingTests, onlyAboutTests, aboutUncommitted } = this.#wish;
    if (this.#changed.size) return (yield* this.#checkAndTest()) ?? 'done';
    if (this.ports.settings().mode !== 'agent') return undefined;
    if (aboutUncommitted) {
      const [call] = yield* this.#run([{ name: 'git_diff', input: { ref: 'HEAD' } }]);
      return { text: `The uncommitted changes:\n${cut(call?.result ?? '', LONGEST_DIFF).text}` };
    }
    const run = aboutFailingTests ? yield* this.#runTests() : undefined;
    if (run !== 'passed') return run;
    if (!onlyAboutTests) return undefined;
    this.ports.chat.add(note({ forPerson: 'The tests pass, so there is nothing to fix.' }));
    return 'done';
  }

  /** One reply, its calls and the checks. It gives nothing back when the work is done. */
  async *#answer(shown: Excerpt[], earlier: Feedback | undefined): Steps<Feedback | undefined> {
    const wish = this.#wish;
    const { mode } = this.ports.settings();
    const known = shown.map(({ path }) => path);
    // A server's penalty on repeats spoils a copy, but it is what moves a model that only copied the last time.
    const request = { ...directRequest(this.ports.chat.messages(), mode), copies: !earlier?.onlyCopied };
    const { reply, model } = await askDirectly(this.ports, request, known, wish.kind === 'change', this.signal);
    const reading = readReply(reply.text, known);
    if (reply.cutOff && reading.open) reading.files.pop();
    const plan = planFor(reading, { wish, shown, originals: this.#originals, warned: this.#warned });
    const calls = yield* this.#run(plan.calls, reply, { model: model.info.name, mode, tools: [], direct: true });

    const changed = calls.flatMap(({ output }) => output?.changes.map(({ path }) => path) ?? []);
    for (const path of changed) this.#changed.add(path);
    if (calls.some(({ state }) => state === 'rejected' || state === 'cancelled')) return undefined;
    const refusal = refusalOf(plan, calls);
    if (refusal) return refusal;
    // Beside changes that cover the request, a file that was not shown is only a flourish.
    if (plan.unseen.length && changed.length < (wish.twofold ? 2 : 1)) return aboutUnseen(plan.unseen);
    if (changed.length || (earlier?.isDoubt && this.#changed.size)) return yield* this.#checkAndTest();
    if (plan.wanted.length) return { text: '', ...earlier, wanted: [...(earlier?.wanted ?? []), ...plan.wanted] };
    if (wish.kind !== 'change' || (calls.length && wish.runs)) return undefined;
    const text = reply.cutOff
      ? 'Write only the functions or lines that change.'
      : 'The files shown do not do this yet. Find the line that must change, and write its file with that line changed.';
    const forPerson = earlier?.forPerson ?? (reply.cutOff ? 'Its reply was cut off.' : 'It changed no file.');
    return {
      ...earlier,
      text: earlier?.text.endsWith(text) ? earlier.text : [earlier?.text, text].filter(Boolean).join('\n'),
      forPerson,
      onlyCopied: true,
    };
  }

  async *#show(feedback: Feedback | undefined): Steps<Excerpt[]> {
    const { message, earlier } = instructionIn(this.ports.chat.messages());
    const pasted = (message?.attachments ?? []).filter(({ label }) => !label.startsWith('@'));
    const places = placesOf(pasted.map(({ label, text }) => `${label}\n${text}`).join('\n'));
    const lastTurn = earlier.slice(instructionIn(earlier).earlier.length);
    const seen = callsIn(lastTurn).flatMap(({ output }) => output?.sightings.map(({ path }) => path) ?? []);
    const changed = pathsChangedIn(lastTurn);
    const recent = changed.length ? changed : [...new Set(seen)];
    const request = [this.#wish.text, places].filter(Boolean).join('\n');
    const input = { request, paths: feedback?.wanted, log: feedback?.log, recent: recent.length ? recent : undefined };
    const [call] = yield* this.#run([{ name: SHOW_FILES, input }]);
    const shown = call?.state === 'done' ? excerptsIn(call.result ?? '') : [];
    this.#originals.push(...shown.filter(({ path }) => !this.#changed.has(path)));
    return shown;
  }

  async *#checkAndTest(): Steps<Feedback | undefined> {
    return (yield* this.#check()) ?? (yield* this.#testChanges());
  }

  async *#check(): Steps<Feedback | undefined> {
    const following = this.#wish.moves ? [{ name: 'update_users', input: { request: this.#wish.text } }] : [];
    const call = (yield* this.#run([...following, { name: 'check_draft', input: {} }])).at(-1);
    const faults = call?.state === 'done' ? call.result : undefined;
    if (!faults || faults === NO_LOOSE_ENDS) return undefined;
    const text = `That is done in part. Now mend this:\n${faults}`;
    return { text, log: faults, forPerson: `Left to mend: ${faults.split('\n', 1)[0]}` };
  }

  async *#testChanges(): Steps<Feedback | undefined> {
    const run = [...this.#changed].every(isProseFile) ? undefined : yield* this.#runTests();
    if (!run || run === 'passed') return undefined;
    // A test that has nothing to do with the changed files was failing before, and is not this model's to mend.
    return { ...run, onlyIfAboutChanges: !this.#wish.aboutFailingTests };
  }

  /** It gives nothing if there are no tests, or they could not run. */
  async *#runTests(): Steps<Feedback | 'passed' | undefined> {
    const command = await untilAborted(this.ports.project.testCommand(), this.signal);
    const [call] = command ? yield* this.#run([{ name: 'run_terminal', input: { command } }]) : [];
    const output = call?.output?.whole ?? call?.output?.text ?? '';
    // 126 and 127: the program could not be run at all.
    if (!call?.output || /^.{0,20}could not run here|exit code 12[67]$/im.test(output)) return undefined;
    if (!/exit code [1-9]\d*$/m.test(output)) return 'passed';
    return { text: `The tests fail:\n${digestOf(output)}`, log: placesOf(output), forPerson: 'The tests fail.' };
  }

  /** Has the loop run the calls, and gives them back with their results. */
  async *#run(planned: Planned[], written?: ModelReply, asked?: Answer['asked']): Steps<Call[]> {
    const calls = planned.map(({ name, input }) => ({ id: '', name, arguments: JSON.parse(JSON.stringify(input)) }));
    const reply = { text: '', thinking: '', ...written, cutOff: false, calls };
    yield { reply, asked, resultLimit: Math.max(this.limit, LONGEST_OUTPUT), vision: false };
    return callsIn(
      this.ports.chat
        .messages()
        .filter(({ role }) => role === 'assistant')
        .slice(-1),
    );
  }
}

const aboutUnseen = (wanted: string[]): Feedback => ({
  text: 'Change only files that are shown, and write each path as it is shown.',
  wanted,
  forPerson: 'It wrote a file that it had not seen.',
  isDoubt: true,
});

/** What was not written, by Lathe's objection or a tool's. A file that exists is shown before it may be written. */
function refusalOf({ objections, wanted, unseen }: Plan, calls: readonly Call[]): Feedback | undefined {
  const failed = calls.filter(({ failure }) => failure);
  const existing = failed.filter(({ failure, tool }) => failure?.type === 'exists' && tool === 'create_file');
  const messages = failed.filter((call) => !existing.includes(call)).map(({ failure }) => failure?.message);
  if (!failed.length && !objections.length) return undefined;
  return {
    text: [...objections, ...messages].join('\n'),
    wanted: [...wanted, ...unseen, ...existing.map(({ input }) => String(input?.path))],
    forPerson: messages[0] ?? 'What it wrote would have lost lines, or replaced a file that it had not seen.',
  };
}
