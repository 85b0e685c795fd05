// Exports and imports chats.
import { MB } from '../../core/bytes';
import type { Chat } from '../../core/chat';
import { Failure } from '../../core/failure';
import { formatSize } from '../../core/format';
import { withoutKeys } from '../app/privacy';
import { session } from '../session';
import { bringToFront } from './chats';

const LARGEST_IMPORT = 100 * MB;

const formats = () => import('../../core/chat-file');

export async function exportChat({ id, title }: Chat, extension: 'md' | 'json'): Promise<void> {
  const [{ toJson, toMarkdown }, messages] = await Promise.all([formats(), session.chats.messagesOf(id)]);
  const text = withoutKeys((extension === 'md' ? toMarkdown : toJson)(title, messages));
  const name =
    title
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 60) || 'chat';
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement('a'), { href, download: `${name}.${extension}` }).click();
  URL.revokeObjectURL(href);
}

export async function importChat(file: File): Promise<void> {
  if (file.size > LARGEST_IMPORT) {
    throw new Failure(
      'too_large',
      `${file.name} is over ${formatSize(LARGEST_IMPORT)}, the most that can be imported.`,
    );
  }
  const { title, messages } = (await formats()).fromJson(await file.text());
  bringToFront(session.chats.add({ title: title || file.name }, messages));
}
