// The tokens that the chat has used, and their cost where the server gives it.
import { describeUsage, usageOf } from '../../core/usage';
import { useTranscript } from '../../store/chat/drawn';

export function Spent() {
  const usage = usageOf(useTranscript(({ messages }) => messages));
  if (!usage) return null;
  const { brief, whole } = describeUsage(usage);
  return (
    <span className="muted chat-spent" title={whole}>
      {brief}
    </span>
  );
}
