// The reply as it streams in, and what the turn is waiting for.
import { formatDuration } from '../../core/format';
import { useLive } from '../../store/chat/drawn';
import { Markdown } from '../code/Markdown';
import { useNow } from '../kit/clock';
import { Notice, Spinner } from '../kit/status';
import { Thinking } from './Thinking';

const SLOW_MS = 20_000;

export function Activity() {
  const activity = useLive((live) => live.activity);
  if (!activity || activity.kind === 'working') return null;
  if (activity.kind === 'retrying') return <Retrying {...activity} />;
  if (activity.kind === 'summarizing')
    return <Waiting since={activity.since} label="Summarizing the chat to make room" />;
  const { text = '', thinking = '', calling, status } = activity.progress ?? {};
  const label = calling !== undefined ? `Writing ${calling || 'a call'}` : text ? 'Writing' : thinking && 'Thinking';
  return (
    <div className="reply">
      {thinking && <Thinking text={thinking} />}
      {text && <Markdown text={text} />}
      <Waiting since={activity.since} label={label || status} />
    </div>
  );
}

function Waiting({ since, label }: { since: number; label?: string }) {
  const ms = useNow() - since;
  return (
    <p className="row muted">
      <Spinner />
      <span>
        {label ?? 'Waiting for the model'}
        {ms >= 2000 && ` · ${formatDuration(ms)}`}
        {!label && ms > SLOW_MS && ' · Loading a model and reading the prompt can take minutes on a CPU.'}
      </span>
    </p>
  );
}

function Retrying({ until, attempt, reason }: { until: number; attempt: number; reason: string }) {
  const seconds = Math.max(1, Math.ceil((until - useNow()) / 1000));
  return (
    <Notice level="warning">
      {reason} Trying again in {seconds} s (retry {attempt}).
    </Notice>
  );
}
