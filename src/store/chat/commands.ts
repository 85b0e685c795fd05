// Slash commands: the app's own, and the prompts in .lathe/commands.
import { executor } from '../executor';
import { notify, report } from '../notices';
import { front, session } from '../session';
import { switchChat } from './chats';
import { setText, takeUnsent, useUnsent } from './composer';
import { useTurn } from './drawn';
import { compact } from './turn';

export type SlashCommand = { name: string; description: string } & ({ run(): unknown } | { prompt: string });

const OWN: SlashCommand[] = [
  {
    name: 'compact',
    description: 'Replace the chat with a summary, to free the window',
    run: () => (useTurn.getState().running ? notify('Wait for the turn to end, or stop it.') : compact()),
  },
  { name: 'undo', description: "Undo this chat's latest approval", run: () => session.undoLatestOf(front().chat().id) },
  { name: 'new', description: 'Start a new chat', run: () => switchChat() },
];

const ownCommand = (name: string) => OWN.find((own) => own.name === name);

export const slashCommands = async (): Promise<SlashCommand[]> => [
  ...OWN,
  ...(await executor.commands()).filter(({ name }) => !ownCommand(name)),
];

/** Sends what is in the box, or runs it if it is a command. Any other text that starts with a slash is a message. */
export async function submit(): Promise<void> {
  const [, name, rest = ''] = /^\/(\S+)\s*(.*)$/s.exec(useUnsent.getState().text.trim()) ?? [];
  const own = name ? ownCommand(name) : undefined;
  if (own && 'run' in own) {
    if (rest) return notify(`/${name} takes no words after it, so nothing was done.`);
    setText('');
    await own.run();
    return;
  }
  // Taken before the folder's prompts are read, so that a second Enter finds the box empty.
  const message = takeUnsent();
  const { send } = front();
  if (!message.text && !message.attachments.length && !message.images.length) return;
  const command = name ? (await slashCommands().catch(report))?.find((known) => known.name === name) : undefined;
  if (!command || 'run' in command) return void send(message);
  const { prompt } = command;
  const text = prompt.includes('$ARGUMENTS')
    ? prompt.replaceAll('$ARGUMENTS', () => rest)
    : `${prompt}\n\n${rest}`.trim();
  void send({ ...message, text, typed: rest });
}
