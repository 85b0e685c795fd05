// The bar at the top: the folder, Undo and Redo, and the ways to the palette and Settings.
import { ChevronDown, Command, Folder, FolderOpen, LogOut, Redo2, Settings, Undo2 } from 'lucide-react';
import { nextToRedo, nextToUndo } from '../../core/review/history';
import { useChats } from '../../store/chat/drawn';
import { type KnownFolder, useFolder } from '../../store/folder/folder';
import { closeFolder, loadRecent, pickFolder, reopen } from '../../store/folder/opening';
import { showOverlay, showSettings } from '../../store/layout';
import { report } from '../../store/notices';
import { useHistory } from '../../store/review/history';
import { useQueue } from '../../store/review/queue';
import { redoLatest, undoLatest } from '../../store/review/undo';
import { AppOffers } from '../app/AppOffers';
import { Logo } from '../app/Logo';
import { Button, IconButton } from '../kit/Button';
import { keyLabel } from '../kit/keys';
import { Menu } from '../kit/Menu';
import { PluginsOffer } from '../plugins/PluginsOffer';

export function Header({ folder }: { folder: KnownFolder }) {
  const recent = useFolder((state) => state.recent);
  const entries = useHistory((history) => history.entries);
  const working = useChats((chats) => chats.working);
  const reviews = useQueue((queue) => queue.reviews);
  const isInReview = (id: string) => reviews.some(({ origin, chatId }) => origin === 'draft' && chatId === id);
  const [toUndo, toRedo] = [nextToUndo(entries), nextToRedo(entries)];
  const folders = [
    ...recent
      .filter(({ id }) => id !== folder.id)
      .slice(0, 8)
      .map((other) => ({
        id: other.id,
        label: other.handle.name,
        icon: Folder,
        run: () => reopen(other).catch(report),
      })),
    { label: 'Open another folder…', icon: FolderOpen, run: () => pickFolder().catch(report) },
    { label: 'Close this folder', icon: LogOut, run: () => closeFolder().catch(report) },
  ];
  return (
    <header className="header">
      <h1 className="row">
        <Logo size={22} />
        <span className="visually-hidden">Lathe</span>
      </h1>
      <Menu entries={folders} onOpen={() => loadRecent().catch(report)}>
        <Button variant="quiet" className="folder-name">
          <span className="clip">{folder.handle.name}</span>
          <ChevronDown />
        </Button>
      </Menu>
      {folder.sample && <span className="badge">Sample, in the browser's storage</span>}
      <span className="grow" />
      <PluginsOffer />
      <AppOffers busy={!working.every(isInReview)} />
      <span className="row" title={toUndo && `Undo: ${toUndo.description}`}>
        <Button variant="quiet" icon={Undo2} isDisabled={!toUndo} onPress={() => undoLatest().catch(report)}>
          Undo
        </Button>
      </span>
      <span className="row" title={toRedo && `Redo: ${toRedo.description}`}>
        <Button variant="quiet" icon={Redo2} isDisabled={!toRedo} onPress={() => redoLatest().catch(report)}>
          Redo
        </Button>
      </span>
      <IconButton
        icon={Command}
        label="Commands"
        hint={`Commands (${keyLabel('Mod+K')})`}
        onPress={() => showOverlay('palette')}
      />
      <IconButton icon={Settings} label="Settings" onPress={() => showSettings()} />
    </header>
  );
}
