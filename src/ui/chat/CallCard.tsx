// One call: what it does, how it stands, and what came of it.
import { ChevronDown, ChevronRight, RotateCw } from 'lucide-react';
import { memo, useState } from 'react';
import { type Call, callsIn, descriptionOf, type Message } from '../../core/chat';
import { formatDuration, plural, someOf } from '../../core/format';
import { itemsOf } from '../../core/review/items';
import { useLive, useTurn } from '../../store/chat/drawn';
import { cancelCall, retry } from '../../store/chat/turn';
import { showChanges } from '../../store/review/viewer';
import { useSettings } from '../../store/settings';
import { Button } from '../kit/Button';
import { useNow } from '../kit/clock';
import { MissingProgram } from '../runner/TurnOn';
import { CardQuestion, Plan } from './CardQuestion';
import { CardReview } from './CardReview';
import { Output } from './Output';
import { lookOf } from './states';

const LATEST_STEPS = 3;

/** A `delegated` call is one of a delegate's steps, which are stopped and tried again only as a whole. */
export const CallCard = memo(({ call, delegated }: { call: Call; delegated?: boolean }) => {
  const { id, summary, state, startedAt, ms, output, failure } = call;
  const byDefault = useSettings((settings) => settings.showToolOutput);
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? byDefault;
  const { word, icon: Icon, look } = lookOf(call);
  const changes = output?.changes ?? [];
  const about = changes.length > 0 && aboutChanges(call);
  return (
    <article className="card" aria-label={summary}>
      <div className="row card-head">
        <button type="button" className="row grow card-title" aria-expanded={open} onClick={() => setToggled(!open)}>
          <Icon className={look} />
          <span className="clip grow" title={summary}>
            {summary}
          </span>
          <span className="card-state">
            {word}
            {state === 'running' && startedAt ? (
              <Elapsed since={startedAt} />
            ) : (
              ms !== undefined && ` · ${formatDuration(ms)}`
            )}
          </span>
          {open ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
        </button>
        {changes.length > 0 && (
          <Button variant="quiet" onPress={() => showChanges(`Diff: ${descriptionOf(call)}`, changes)}>
            View diff
          </Button>
        )}
        {!delegated && (state === 'running' || state === 'queued') && (
          <Button variant="quiet" onPress={() => cancelCall(id)}>
            Cancel
          </Button>
        )}
      </div>
      {state === 'running' && !delegated && <LiveOutput callId={id} />}
      {state === 'asking' && <CardQuestion callId={id} />}
      {state === 'done' && call.tool === 'propose_plan' && (
        <div className="card-part">
          <Plan steps={call.input?.steps as string[]} />
        </div>
      )}
      {failure?.type === 'lost' && (
        <p className="card-part error card-lost">{failure.message} Check that before you ask for it again.</p>
      )}
      {state === 'failed' && failure && failure.type !== 'lost' && (
        <Failed call={delegated ? undefined : call} message={failure.message} />
      )}
      {call.tool === 'run_terminal' && <MissingProgram output={output?.text ?? ''} />}
      {call.steps && <Steps steps={call.steps} showsAll={open} />}
      {about && <p className="card-part clip muted card-about">{about}</p>}
      {state === 'in-review' && <CardReview call={call} />}
      {open && <Details call={call} />}
    </article>
  );
});

/** The call's own description and the files that it changes, as far as its title does not say them. */
function aboutChanges(call: Call): string {
  const paths = itemsOf(call.output?.changes ?? []).map(({ path }) => path);
  return [descriptionOf(call), someOf(paths, 3)].filter((part) => !call.summary.includes(part)).join(' · ');
}

function Elapsed({ since }: { since: number }) {
  const ms = useNow() - since;
  return ms >= 1000 && ` · ${formatDuration(ms)}`;
}

function LiveOutput({ callId }: { callId: string }) {
  const text = useLive(({ outputs }) => outputs.get(callId));
  return (
    text && (
      <div className="card-part">
        <Output label="Output so far" text={text} follow />
      </div>
    )
  );
}

/** A delegate's latest calls, or with `showsAll` all of them. */
function Steps({ steps, showsAll }: { steps: readonly Message[]; showsAll: boolean }) {
  const calls = callsIn(steps);
  const shown = showsAll ? calls : calls.slice(-LATEST_STEPS);
  if (!calls.length) return null;
  return (
    <div className="card-part card-details">
      {shown.length < calls.length && (
        <p className="muted card-about">{plural(calls.length - shown.length, 'earlier call')}</p>
      )}
      <div className="calls">
        {shown.map((step) => (
          <CallCard key={step.id} call={step} delegated />
        ))}
      </div>
    </div>
  );
}

/** With a `call`, it can be tried again. */
function Failed({ call, message }: { call?: Call; message: string }) {
  const running = useTurn((turn) => turn.running);
  return (
    <div className="row card-part">
      <p className="grow error card-failure">{message}</p>
      {call && (
        <Button variant="quiet" icon={RotateCw} isDisabled={running} onPress={() => retry(call)}>
          Retry
        </Button>
      )}
    </div>
  );
}

function Details({ call: { name, arguments: given, output, failure, result } }: { call: Call }) {
  const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  const lines = Object.entries(given).map(
    ([key, value]) => `${key}:${asText(value).includes('\n') ? '\n' : ' '}${asText(value)}`,
  );
  const outcome = failure
    ? [failure.message, failure.output].filter(Boolean).join('\n')
    : (output?.whole ?? result ?? output?.text);
  return (
    <div className="card-part card-details">
      <p className="muted">Call of {name}</p>
      <Output label="Arguments" text={lines.join('\n') || 'No arguments'} />
      {outcome && <p className="muted">{output?.whole ? 'Result (the model got a part of it)' : 'Result'}</p>}
      {outcome && <Output label="Result" text={outcome} />}
    </div>
  );
}
