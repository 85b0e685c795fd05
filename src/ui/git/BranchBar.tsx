// The current branch, the way to another, and the remote.
import {
  ArrowDownToLine,
  ArrowUpFromLine,
  Check,
  ChevronDown,
  Cloud,
  GitBranch,
  Plus,
  RefreshCw,
  X,
} from 'lucide-react';
import { type FormEvent, useState } from 'react';
import {
  dismissError,
  type Overview,
  startBranch,
  switchTo,
  switchToRemote,
  sync,
  useGit,
  useIsWaiting,
} from '../../store/git/panel';
import { Button, IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';
import { Menu } from '../kit/Menu';

export function BranchBar({ overview }: { overview: Overview }) {
  const { place, branches, remoteBranches, hasRemote, tracking } = overview;
  const isWaiting = useIsWaiting();
  const isBusy = useGit(({ busy }) => Boolean(busy?.slow)) || isWaiting;
  const [newName, setName] = useState<string | null>(null);
  const setNewName = (name: string | null) => {
    dismissError();
    setName(name);
  };
  const entries = [
    { id: ' new', label: 'New branch…', icon: Plus, run: () => setNewName('') },
    ...branches.map((label) => ({ label, icon: label === place ? Check : GitBranch, run: () => switchTo(label) })),
    ...remoteBranches.map((label) => ({ id: ` ${label}`, label, icon: Cloud, run: () => switchToRemote(label) })),
  ];
  const create = async (event: FormEvent) => {
    event.preventDefault();
    if (!isWaiting && newName?.trim() && (await startBranch(newName)) !== null) setNewName(null);
  };
  const distance = [tracking?.ahead && `${tracking.ahead} to push`, tracking?.behind && `${tracking.behind} to pull`];
  return (
    <>
      <div className="toolbar git-bar">
        <Menu entries={entries}>
          <Button
            variant="quiet"
            icon={GitBranch}
            className="git-branch"
            aria-label={`Branch ${place}`}
            isDisabled={isWaiting}
          >
            <span className="clip">{place}</span>
            <ChevronDown />
          </Button>
        </Menu>
        {hasRemote && (
          <>
            <IconButton icon={RefreshCw} label="Fetch" isDisabled={isBusy} onPress={() => sync('fetch')} />
            <IconButton icon={ArrowDownToLine} label="Pull" isDisabled={isBusy} onPress={() => sync('pull')} />
            <IconButton icon={ArrowUpFromLine} label="Push" isDisabled={isBusy} onPress={() => sync('push')} />
          </>
        )}
      </div>
      {hasRemote && (
        <p className="git-tracking muted clip">
          {tracking && !tracking.gone
            ? `${tracking.name}: ${distance.filter(Boolean).join(', ') || 'up to date'}`
            : 'Not on the remote yet'}
        </p>
      )}
      {newName !== null && (
        <form className="git-new-branch row" onSubmit={create}>
          <TextField
            label="Name of the new branch"
            hideLabel
            placeholder="Branch name"
            className="grow"
            autoFocus
            value={newName}
            onChange={setNewName}
            onKeyDown={({ key }) => key === 'Escape' && setNewName(null)}
          />
          <IconButton type="submit" icon={Check} label="Create branch" />
          <IconButton icon={X} label="Cancel the new branch" onPress={() => setNewName(null)} />
        </form>
      )}
    </>
  );
}
