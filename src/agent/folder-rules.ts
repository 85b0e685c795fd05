// Tells the model a subfolder's rules when its work first reaches that folder.
import { type Call, type Message, note } from '../core/chat';
import type { ModelInfo } from '../core/model';
import { type Path, parentOf, parsePath } from '../core/path';
import type { Ports, Transcript } from './ports';
import { compactionOf } from './prompt';
import { budgetFor, CHARACTERS_PER_TOKEN } from './tokens';

const SHARE_OF_WINDOW = 0.06;
const MOST_PATHS = 50;
const MOST_AT_ONCE = 4;

/** By chat: the folders whose rules were looked for `since` its last instruction or compaction. A look costs a step time. */
const examinations = new WeakMap<Transcript, { since?: Message; folders: Set<Path> }>();

function examinedIn(chat: Transcript): Set<Path> {
  const since = chat.messages().findLast(({ role }) => role === 'user' || role === 'compaction');
  const known = examinations.get(chat);
  const current = known && known.since === since ? known : { since, folders: new Set<Path>() };
  examinations.set(chat, current);
  return current.folders;
}

/** Call it before each request. Rules that the model still has are not sent again. */
export async function tellFolderRules({ chat, project }: Ports, info: ModelInfo): Promise<void> {
  const messages = chat.messages();
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant');
  const examined = examinedIn(chat);
  const reached = new Set(messages.slice(Math.max(0, lastReply)).flatMap(pathsIn));
  const paths = [...reached].filter((path) => path && !examined.has(path)).slice(0, MOST_PATHS);
  if (!paths.length) return;
  const rules = await project.folderRules(paths, budgetFor(info).window() * CHARACTERS_PER_TOKEN * SHARE_OF_WINDOW);
  const told = messages.slice(compactionOf(messages).from).map((one) => one.role === 'note' && one.forModel);
  const untold = rules.filter((text) => !told.includes(text));
  for (const forModel of untold.slice(0, MOST_AT_ONCE)) chat.add(note({ forModel }));
  if (untold.length <= MOST_AT_ONCE) for (const path of paths) examined.add(path);
}

function pathsIn(message: Message): Path[] {
  if (message.role === 'user') return message.sightings.map(({ path }) => parentOf(path));
  return message.role === 'assistant' ? message.calls.flatMap(pathsOf) : [];
}

/** The folders of what it read or changed, and what it names: a word of a command that is no path leads to no rules. */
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
  return [...touched.map(parentOf), ...named.filter((path) => !touched.includes(path))];
}
