// Tells the model a subfolder's rules when its work first reaches that folder.
import { type Call, type Message, note } from '../core/chat';
import type { ModelInfo } from '../core/model';
import { type Path, parsePath } from '../core/path';
import type { Ports } from './ports';
import { compactionOf } from './prompt';
import { budgetFor, CHARACTERS_PER_TOKEN } from './tokens';

const SHARE_OF_WINDOW = 0.06;
const MOST_PATHS = 50;
const MOST_AT_ONCE = 4;

/** Call it before each request. Rules that the model still has are not sent again. */
export async function tellFolderRules({ chat, project }: Ports, info: ModelInfo): Promise<void> {
  const messages = chat.messages();
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const paths = [...new Set(messages.slice(Math.max(0, lastReply)).flatMap(pathsIn))].slice(0, MOST_PATHS);
  if (!paths.length) return;
  const rules = await project.folderRules(paths, budgetFor(info).window() * CHARACTERS_PER_TOKEN * SHARE_OF_WINDOW);
  const told = messages.slice(compactionOf(messages).from).map((one) => one.role === 'note' && one.forModel);
  for (const forModel of rules.filter((text) => !told.includes(text)).slice(0, MOST_AT_ONCE)) {
    chat.add(note({ forModel }));
  }
}

function pathsIn(message: Message): Path[] {
  if (message.role === 'user') return message.sightings.map(({ path }) => path);
  return message.role === 'assistant' ? message.calls.flatMap(pathsOf) : [];
}

/** What it read or changed, and what it names: a word of a command that is no path leads to no rules. */
function pathsOf({ input, output }: Call): Path[] {
  const touched = [...(output?.sightings ?? []), ...(output?.changes ?? [])].map(({ path }) => path);
  const words =
    typeof input?.command === 'string'
      ? (input.command.match(/(?<=\bcd +)[^\s;&|'")]+|[^\s;&|'"()<>=]*\/[^\s;&|'"()<>]*/g) ?? [])
      : [];
  const named = [input?.path, ...words].flatMap((word) => {
    try {
      return typeof word === 'string' ? [parsePath(word)] : [];
    } catch {
      return [];
    }
  });
  return [...touched, ...named];
}
