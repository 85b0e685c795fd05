// Tells the calls in review, and so their cards and the model, what the person decided.
import { type DraftedCall, type Note, note } from '../core/chat';
import { cut } from '../core/cut';
import { someOf } from '../core/format';
import type { Path } from '../core/path';
import { itemsOf } from '../core/review/items';
import type { Verdict } from '../core/review/review';
import type { Transcript } from './ports';
import { type Ending, failed, updateCalls } from './results';

const LONGEST_NOTE = 4000;

const pathsOf = ({ output }: DraftedCall) => itemsOf(output.changes).map(({ path }) => path);

const subjectOf = (call: DraftedCall) => call.output.changed ?? someOf([...pathsOf(call), ...call.output.intents]);

/** A change leads the result of a file tool, and follows that of a command, whose own output comes first. */
const withStatus = ({ output }: DraftedCall, status: string) =>
  joined(output.changed ? [status, output.text] : [output.text, status]);

const joined = (lines: unknown[]) => lines.filter(Boolean).join('\n');

const shortened = (lines: unknown[]) =>
  cut(joined(lines), LONGEST_NOTE, { howToGetRest: () => 'Read the files to see the rest.' }).text;

/** So that what the person typed in a review stays in the chat for them too. */
const passedOn = (reason: string) => (reason ? `Your note for the model: ${reason}` : undefined);

const notesOf = (altered: Verdict['altered']) => altered.map((one) => one.note);

const drafted = (call: DraftedCall) =>
  call.result ?? withStatus(call, `Drafted, for the user to review: ${subjectOf(call)}`);

/** The calls in review get their results now, and the verdict comes later as a note. */
export function tellDrafted(chat: Transcript): void {
  updateCalls(chat, (call) => {
    if (call.state !== 'in-review' || call.result !== undefined) return undefined;
    return { ...call, result: drafted(call) };
  });
}

/** `reason` is what the person typed, if this call is the one to pass it on. It is never cut. */
function judge(call: DraftedCall, verdict: Verdict, rejected: ReadonlySet<Path>, reason: string): Ending {
  const { ms, output } = call;
  const said = reason && `The user says: ${reason}`;
  if (verdict.failure) {
    const message = joined([`Nothing was written. ${verdict.failure.message}`, said]);
    return { ...failed({ ...verdict.failure, message, output: output.text }), ms, output };
  }
  const paths = pathsOf(call);
  const shortfalls = verdict.shortfalls?.filter(({ callId }) => callId === call.id) ?? [];
  const isGone = (path: Path) =>
    rejected.has(path) || shortfalls.some((one) => one.path === path && one.leftOut === 'all');
  const refused = [...paths.filter(isGone), ...(verdict.intentsRejected ? output.intents : [])];
  const altered = notesOf(verdict.altered.filter(({ path }) => paths.includes(path)));
  if (refused.length && refused.length === paths.length + output.intents.length) {
    const advice = verdict.reason ? `Their reason: ${verdict.reason}` : 'Do not repeat it; ask what they want instead.';
    const message = joined([
      `The user rejected this change, so nothing of it was written. ${advice}`,
      shortened(altered),
    ]);
    return { ...failed({ type: 'user_rejected', message, output: output.text }), ms, output };
  }
  const landed = refused.length ? someOf(paths.filter((path) => !isGone(path))) : subjectOf(call);
  const status = shortened([
    `Applied: ${landed}`,
    refused.length && `The user rejected the rest, which was not written: ${someOf(refused, 30)}.`,
    ...altered,
    ...(output.intents.length ? verdict.notes : []),
  ]);
  const partial = call.partial || refused.length > 0 || shortfalls.length > 0;
  return { state: 'done', ms, output, partial, result: withStatus(call, joined([status, said])) };
}

/** Settles the calls in review. Those that were already answered keep their result, and a note gives the verdict. */
export function tellVerdict(chat: Transcript, verdict: Verdict, wroteAny: boolean): void {
  const rejected = new Set(verdict.rejected);
  let unsaid = verdict.reason;
  let anyAnswered = false;
  updateCalls(chat, (call) => {
    if (call.state !== 'in-review') return undefined;
    const isAnswered = call.result !== undefined;
    const judged = judge(call, verdict, rejected, isAnswered ? '' : unsaid);
    if (isAnswered) anyAnswered = true;
    else unsaid = '';
    return { ...judged, confirmed: call.confirmed || judged.state === 'done', result: call.result ?? judged.result };
  });
  if (anyAnswered || unsaid) chat.add(verdictNote(verdict, wroteAny));
  else if (verdict.reason) chat.add(note({ forPerson: passedOn(verdict.reason) }));
}

function verdictNote(verdict: Verdict, wroteAny: boolean): Note {
  const { failure, rejected, altered, notes, reason } = verdict;
  const applied = () =>
    shortened([
      'Your drafted changes were applied.',
      rejected.length && `But the user rejected those to ${someOf(rejected, 30)}, which were not written.`,
      ...notesOf(altered),
      ...notes,
    ]);
  const decided = wroteAny ? applied() : 'The user rejected your drafted changes, so none was written.';
  const outcome = failure ? `Your drafted changes were not written (conflict or fault). ${failure.message}` : decided;
  return note({
    forModel: joined([outcome, reason && `The user says: ${reason}`]),
    forPerson: passedOn(reason),
  });
}

/** The Draft stays, but without what the person left out of it, and without the files in `conflicts`. */
export function tellLeftOut(chat: Transcript, verdict: Verdict, conflicts: readonly Path[]): void {
  const gone = new Set([...verdict.rejected, ...conflicts]);
  updateCalls(chat, (call) => {
    if (call.state !== 'in-review') return undefined;
    const judged = judge(call, verdict, gone, '');
    if (judged.state === 'done') return { ...call, partial: judged.partial, result: drafted(call) };
    const clashing = pathsOf(call).filter((path) => conflicts.includes(path));
    const message = `${someOf(clashing)} changed on disk in a way that cannot be merged, so this change was dropped.`;
    const ending = clashing.length ? { ...judged, ...failed({ type: 'conflict', message }) } : judged;
    return { ...ending, result: call.result ?? ending.result };
  });
  const changed = shortened([
    gone.size && `Your changes to ${someOf([...gone], 30)} are no longer in the draft.`,
    ...notesOf(verdict.altered),
  ]);
  const forModel = joined([changed, verdict.reason && `The user says of the draft: ${verdict.reason}`]);
  if (forModel) chat.add(note({ forModel, forPerson: passedOn(verdict.reason) }));
}
