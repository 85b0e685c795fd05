// "Show what was sent": a step's request, rebuilt from the messages before its reply.
import { directRequest } from '../../agent/direct/prompt';
import { projectPrompt, promptMessages, systemPrompt } from '../../agent/prompt';
import { front } from '../session';
import { useCatalogue } from '../tools';

/** Without the server's own framing, and with images named but not spelled out. */
export function requestFor(index: number) {
  const { transcript } = front();
  const reply = transcript.messages()[index];
  if (reply?.role !== 'assistant' || !reply.asked) return undefined;
  const { model, mode, tools: names, direct } = reply.asked;
  const before = transcript.messages().slice(0, index);
  const tools = names.map((name) => {
    const { description, parameters } = useCatalogue.getState().specs.find((spec) => spec.name === name) ?? {};
    return { name, description, parameters };
  });
  const {
    system,
    project,
    messages: sent,
  } = direct
    ? directRequest(before, mode)
    : { system: systemPrompt(mode), project: projectPrompt(before), messages: promptMessages(before) };
  const messages = sent.map((message) =>
    message.role === 'assistant'
      ? { ...message, carry: undefined }
      : { ...message, images: message.images?.map(({ mediaType }) => mediaType) },
  );
  return { model, usage: reply.usage, system, project, messages, tools };
}
