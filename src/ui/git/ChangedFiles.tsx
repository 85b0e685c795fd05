// The staged files, or those that are not.
import { Minus, Plus, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { formatCount } from '../../core/format';
import { nameOf, type Path, parentOf } from '../../core/path';
import { type ChangedFile, discard, showFile, stage, unstage, useIsWaiting } from '../../store/git/panel';
import { openFile } from '../../store/layout';
import { Button, IconButton } from '../kit/Button';

const AT_A_TIME = 200;

const STATES: Record<ChangedFile['state'], [letter: string, word: string, tone: string]> = {
  A: ['A', 'added', 'ok'],
  D: ['D', 'deleted', 'error'],
  M: ['M', 'modified', 'warning'],
  R: ['R', 'renamed', 'warning'],
  T: ['T', 'changed type', 'warning'],
  untracked: ['U', 'untracked', 'ok'],
  conflict: ['!', 'in conflict', 'error'],
};

export function ChangedFiles({ files, staged }: { files: ChangedFile[]; staged: boolean }) {
  const [shown, setShown] = useState(AT_A_TIME);
  const isWaiting = useIsWaiting();
  if (!files.length) return null;
  const title = staged ? 'Staged' : 'Changes';
  return (
    <>
      <div className="git-heading row">
        <h3>{title}</h3>
        <span className="badge">{formatCount(files.length)}</span>
        <span className="grow" />
        <IconButton
          icon={staged ? Minus : Plus}
          label={staged ? 'Unstage all' : 'Stage all'}
          isDisabled={isWaiting}
          onPress={() => (staged ? unstage() : stage())}
        />
      </div>
      <ul className="plain-list" aria-label={title}>
        {files.slice(0, shown).map((file) => (
          <Row key={file.path} file={file} staged={staged} isWaiting={isWaiting} />
        ))}
      </ul>
      {files.length > shown && (
        <Button variant="quiet" onPress={() => setShown(shown + AT_A_TIME)}>
          Show more files
        </Button>
      )}
    </>
  );
}

function Row({ file, staged, isWaiting }: { file: ChangedFile; staged: boolean; isWaiting: boolean }) {
  const { state, renamedFrom } = file;
  const isRepository = file.path.endsWith('/');
  const path = file.path.replace(/\/$/, '') as Path;
  const [letter, word, tone] = isRepository ? ['R', 'another repository', 'muted'] : STATES[state];
  const description = `${path}, ${word}${renamedFrom ? ` from ${renamedFrom}` : ''}`;
  return (
    <li className="git-row">
      <button
        type="button"
        className="git-open"
        aria-label={description}
        title={description}
        disabled={isRepository}
        onClick={() => (state === 'conflict' ? openFile(path) : showFile(file, staged))}
      >
        <span className={`git-state mono ${tone}`}>{letter}</span>
        <span className="clip">
          {nameOf(path)} <span className="muted">{parentOf(path)}</span>
        </span>
      </button>
      {!staged && !isRepository && state !== 'conflict' && (
        <IconButton
          icon={Undo2}
          label={`Discard changes to ${path}`}
          hint={state === 'untracked' ? 'Delete this new file, after a review' : 'Discard changes, after a review'}
          isDisabled={isWaiting}
          onPress={() => discard(file)}
        />
      )}
      {!isRepository && (
        <IconButton
          icon={staged ? Minus : Plus}
          label={`${staged ? 'Unstage' : 'Stage'} ${path}`}
          hint={staged ? 'Unstage' : state === 'conflict' ? 'Mark as resolved' : 'Stage'}
          onPress={() => (staged ? unstage : stage)(file)}
          isDisabled={isWaiting}
        />
      )}
    </li>
  );
}
