// "Show what was sent": the request of one step.
import { useMemo } from 'react';
import { formatCount } from '../../core/format';
import { requestFor } from '../../store/chat/sent';
import { CopyButton } from '../kit/Copy';
import { Dialog } from '../kit/Dialog';
import { Fold } from '../kit/Fold';
import { Output } from './Output';

export default function Sent({ index, onClose }: { index: number; onClose(): void }) {
  const request = useMemo(() => requestFor(index), [index]);
  if (!request) return null;
  const { model, usage, system, project, tools, messages } = request;
  const parts = messages.map((message, at) => {
    const calls =
      message.role === 'assistant' ? message.calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}`) : [];
    const text = [message.text, ...calls].filter(Boolean).join('\n');
    return { title: `${at + 1}. ${message.role}: ${text.slice(0, 120)}`, text, open: at === messages.length - 1 };
  });
  const copy = <CopyButton text={JSON.stringify(request, null, 2)} label="Copy as JSON" />;
  return (
    <Dialog title="What was sent" size="large" onClose={onClose} tools={copy}>
      <p className="muted">
        To {model}
        {usage && `, which counted ${formatCount(usage.input)} tokens`}.
      </p>
      <div>
        {[
          { title: 'System prompt', text: system, open: true },
          {
            title: `Tools: ${tools.map(({ name }) => name).join(', ')}`,
            text: JSON.stringify(tools, null, 2),
            open: false,
          },
          ...(project ? [{ title: "The project's rules and map", text: project, open: true }] : []),
          ...parts,
        ].map(({ title, text, open }) => (
          <Fold key={title} title={title} open={open}>
            <Output label={title} text={text} />
          </Fold>
        ))}
      </div>
    </Dialog>
  );
}
