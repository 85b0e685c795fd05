// When a turn is worked the direct way, and when that is offered after a model's tools led nowhere.
import { callsIn, type Message, type Note, note } from '../../core/chat';
import { wishOf } from '../../core/direct/wish';
import type { ModelInfo } from '../../core/model';
import type { Settings } from '../ports';
import { instructionIn } from './prompt';

const CANNOT_REACH =
  /\b(can ?not|can['’]t|unable to|not able to|(do not|don['’]t) have (the ability|(direct )?access) to|no access to)\b[^.\n]{0,50}\b(files?|file ?system|folder|directory|code ?base|repository|project)\b|\b(paste|share|provide) (me )?(with )?(the|your) (contents?|code|file)/i;
const INSTRUCTIONS = /^\s*(```|\d\. +\**(open|find|locate|replace|change|add|save)\b)/im;

/** The other modes exist for their tools, so every model keeps those. */
export const worksDirectly = ({ direct }: ModelInfo, settings: Settings): boolean =>
  (direct || settings.direct === true) && (settings.mode === 'agent' || settings.mode === 'ask');

/** `reply` is the text with which a model that had tools has just ended its turn. */
export function offerOfDirect(messages: readonly Message[], reply: string, { mode }: Settings): Note | undefined {
  const { message, earlier } = instructionIn(messages);
  const calls = callsIn(messages.slice(earlier.length));
  const hasTried = calls.some(({ output, state }) => output?.changes.length || state === 'rejected');
  if (!message || hasTried || (mode !== 'agent' && mode !== 'ask')) return undefined;
  const instructs = mode === 'agent' && wishOf(message.text).kind === 'change' && INSTRUCTIONS.test(reply);
  const feelsCutOff = !calls.length && CANNOT_REACH.test(reply);
  if (!instructs && !feelsCutOff) return undefined;
  const what = instructs ? 'described the change and did not make it' : 'says that it cannot reach your files';
  return note({
    forPerson: `The model ${what}. Lathe can show it the files and do the rest itself.`,
    offersDirect: true,
  });
}
