// Tells screen readers how the latest calls stand, and when the turn is over.
import { useTranscript, useTurn } from '../../store/chat/drawn';
import { tally } from './CallGroup';
import { STATES } from './states';

export function Announcer() {
  const running = useTurn((turn) => turn.running);
  const news = useTranscript(({ messages }) => {
    const reply = messages.at(-1);
    const calls = reply?.role === 'assistant' ? reply.calls : [];
    const [only] = calls;
    return only && calls.length === 1 ? `${STATES[only.state].word}: ${only.tool ?? only.name}` : tally(calls);
  });
  return (
    <p className="visually-hidden" role="status">
      {running ? news : 'Ready for your message'}
    </p>
  );
}
