// A delegate: a read-only conversation on its chat's Draft, with a window of its own. Only its answer goes back.
import type { Ports } from '../agent/ports';
import { Scheduler } from '../agent/scheduler';
import { beginSteps } from '../agent/turn';
import { interruptionOf, type Message } from '../core/chat';
import { Failure } from '../core/failure';
import type { CallHost } from '../core/question';
import { toolPorts } from './agent-ports';
import { questionsOf } from './call-host';
import type { Asker, DraftHandle } from './ports';
import { transcriptOf } from './transcript';

const MOST_STEPS = 50;

const BRIEF =
  'Another agent gave you this task, and gets only your last reply. Put all that it needs there, briefly, citing path:line.';

/** `ports` and `scheduler` are those of the chat that delegates. */
export type Delegator = { ports: Ports; scheduler: Scheduler; asker: Asker; openTools(host: CallHost): DraftHandle };

/** The call must be running. Its `steps` follow the delegate's messages, and cancelling it stops the delegate. */
export async function delegate(task: string, callId: string, parent: Delegator): Promise<string> {
  const call = parent.scheduler.placeOf(callId);
  if (!call) throw new Failure('cancelled', 'Cancelled before it began.');
  const messages: Message[] = [
    { role: 'user', text: `${task}\n\n${BRIEF}`, attachments: [], images: [], sightings: [] },
  ];
  const chat = transcriptOf(messages, () => parent.ports.chat.updateCall(call.index, callId, { steps: [...messages] }));

  const settings: Ports['settings'] = () => {
    const own = parent.ports.settings();
    const rules = { ...own.rules, 'tool:delegate': 'deny' } as const;
    return { ...own, mode: 'ask', isDelegate: true, rules, stepLimit: Math.min(own.stepLimit, MOST_STEPS) };
  };
  const handle = parent.openTools({
    ...questionsOf({ scheduler: () => scheduler, asker: parent.asker, rules: () => settings().rules }),
    output() {},
    delegate: () => Promise.reject(new Failure('permission', 'A delegate cannot delegate.')),
  });
  const ports: Ports = {
    ...parent.ports,
    ...toolPorts(handle, parent.ports.tools.catalogue),
    chat,
    settings,
    draft: { add() {}, refresh: async () => {}, state: () => 'empty', review: async () => {} },
    takeMessages: async () => [],
    show() {},
    showUse() {},
  };
  const scheduler: Scheduler = new Scheduler(ports);

  const nextStep = await beginSteps({ ports, scheduler, signal: call.signal, start: 0 });
  while (await nextStep());
  const gaveUp = interruptionOf(messages);
  if (gaveUp) throw new Failure('too_large', `The delegate gave no answer. ${gaveUp.forPerson} Try a smaller task.`);
  return messages.findLast((message) => message.role === 'assistant')?.text ?? '';
}
