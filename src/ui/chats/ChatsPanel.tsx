// The folder's chats: open, search, rename, export, import and delete.

import { Ellipsis, FileJson, FileText, MessagesSquare, Pencil, Trash2, Upload } from 'lucide-react';
import { type FormEvent, useMemo, useState } from 'react';
import { FileTrigger } from 'react-aria-components';
import type { Chat } from '../../core/chat';
import type { ChatMatch } from '../../store/chat/chats';
import { attendTo, deleteChat, renameChat, searchChats } from '../../store/chat/chats';
import { focusComposer } from '../../store/chat/composer';
import { useChats } from '../../store/chat/drawn';
import { type Standing, useStandings } from '../../store/chat/standing';
import { exportChat, importChat } from '../../store/chat/transfer';
import { report } from '../../store/notices';
import { Button, IconButton } from '../kit/Button';
import { Dialog } from '../kit/Dialog';
import { TextField } from '../kit/fields';
import { useLoaded } from '../kit/loaded';
import { Menu } from '../kit/Menu';
import { Empty } from '../kit/status';
import { STANDINGS } from './standings';
import '../history/history.css';

const search = ({ query }: { query: string }) => searchChats(query);

export default function ChatsPanel() {
  const { all, open } = useChats();
  const standingOf = useStandings();
  const [query, setQuery] = useState('');
  const { latest: matches } = useLoaded(
    search,
    useMemo(() => ({ query, all }), [query, all]),
  );
  const shown = query.trim() ? matches : all.map((chat): ChatMatch => ({ chat }));
  return (
    <>
      <div className="toolbar">
        <TextField
          label="Search chats"
          hideLabel
          placeholder="Search chats"
          className="grow"
          value={query}
          onChange={setQuery}
        />
        <FileTrigger
          acceptedFileTypes={['.json']}
          onSelect={(files) => files?.[0] && importChat(files[0]).catch(report)}
        >
          <IconButton icon={Upload} label="Import a chat" />
        </FileTrigger>
      </div>
      {shown?.length === 0 ? (
        <Empty icon={MessagesSquare} title={query ? 'No chat matches' : 'No chats yet'}>
          {query ? 'Try other words.' : 'Send a message to start one.'}
        </Empty>
      ) : (
        <ul className="plain-list scroll history">
          {shown?.map((match) => (
            <Row
              key={match.chat.id}
              {...match}
              isOpen={match.chat.id === open.id}
              standing={standingOf(match.chat.id)}
            />
          ))}
        </ul>
      )}
    </>
  );
}

function Row({ chat, excerpt, isOpen, standing }: ChatMatch & { isOpen: boolean; standing?: Standing }) {
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const title = chat.title || 'New chat';
  const close = () => setDialog(undefined);
  const entries = [
    { label: 'Rename', icon: Pencil, run: () => setDialog('rename') },
    { label: 'Export as Markdown', icon: FileText, run: () => exportChat(chat, 'md').catch(report) },
    { label: 'Export as JSON', icon: FileJson, run: () => exportChat(chat, 'json').catch(report) },
    { label: 'Delete', icon: Trash2, run: () => setDialog('delete') },
  ];
  const confirmDeletion = (
    <>
      <Button autoFocus onPress={close}>
        Cancel
      </Button>
      <Button variant="danger" onPress={() => deleteChat(chat).catch(report).finally(close)}>
        Delete chat
      </Button>
    </>
  );
  return (
    <li className="row history-entry">
      <button
        type="button"
        className="list-row"
        aria-current={isOpen}
        onClick={() => attendTo(chat).then(focusComposer, report)}
      >
        <span className="clip">{title}</span>
        {standing && !excerpt ? (
          <StandingLine standing={standing} />
        ) : (
          <span className="clip muted">
            {excerpt ?? new Date(chat.updatedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
          </span>
        )}
      </button>
      <Menu entries={entries}>
        <IconButton icon={Ellipsis} label={`Actions for ${title}`} hint="More" />
      </Menu>
      {dialog === 'rename' && <Rename chat={chat} onClose={close} />}
      {dialog === 'delete' && (
        <Dialog title={`Delete “${title}”?`} onClose={close} actions={confirmDeletion}>
          <p>Its messages are gone for good. Your files and the undo history stay as they are.</p>
        </Dialog>
      )}
    </li>
  );
}

function StandingLine({ standing }: { standing: Standing }) {
  const { words, icon: Icon, look } = STANDINGS[standing];
  return (
    <span className="row muted">
      <Icon className={look} />
      {words}
    </span>
  );
}

function Rename({ chat, onClose }: { chat: Chat; onClose(): void }) {
  const [title, setTitle] = useState(chat.title);
  const rename = (event: FormEvent) => {
    event.preventDefault();
    renameChat(chat, title.trim() || chat.title).catch(report);
    onClose();
  };
  return (
    <Dialog title="Rename chat" onClose={onClose}>
      <form className="row" onSubmit={rename}>
        <TextField
          label="Title"
          hideLabel
          autoFocus
          className="grow"
          value={title}
          onChange={setTitle}
          onFocus={({ target }) => target instanceof HTMLInputElement && target.select()}
        />
        <Button variant="primary" type="submit">
          Rename
        </Button>
      </form>
    </Dialog>
  );
}
