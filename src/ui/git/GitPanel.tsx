// The Git panel: the branch, what changed, the next commit, and the log.
import { GitBranch, RefreshCw, X } from 'lucide-react';
import { useEffect } from 'react';
import { cancel, dismissError, keepFresh, refresh, useGit, useIsWaiting } from '../../store/git/panel';
import { useQueue } from '../../store/review/queue';
import { Button, IconButton } from '../kit/Button';
import { Empty, Loading, Notice, Spinner } from '../kit/status';
import { Waiting } from '../review/Waiting';
import { BranchBar } from './BranchBar';
import { ChangedFiles } from './ChangedFiles';
import { CommitBox } from './CommitBox';
import { Commits } from './Commits';
import './git.css';

export default function GitPanel() {
  const { overview, unavailable, busy, error } = useGit();
  const isWaiting = useIsWaiting();
  const action = useQueue(({ reviews }) => reviews.find(({ id }) => id === busy?.reviewId)?.descriptions[0]);
  useEffect(keepFresh, []);
  if (unavailable) {
    return (
      <Empty icon={GitBranch} title={unavailable.type === 'not_found' ? 'No repository' : 'Git cannot be used here'}>
        <p>{unavailable.message}</p>
        <Button icon={RefreshCw} onPress={refresh}>
          Look again
        </Button>
      </Empty>
    );
  }
  if (!overview) return <Loading>Reading the repository…</Loading>;
  const { staged, unstaged, warnings } = overview;
  return (
    <>
      <BranchBar overview={overview} />
      <div className="git-body scroll grow">
        <div className="git-top stack">
          <div role="status" className="git-progress row">
            {busy?.slow && !isWaiting && (
              <>
                <Spinner />
                <span className="grow">{busy.text}</span>
                <IconButton icon={X} label="Cancel" onPress={cancel} />
              </>
            )}
          </div>
          <Waiting reviewId={busy?.reviewId}>
            “{action}” waits for your review, and so does the rest of this panel.
          </Waiting>
          {error && (
            <Notice level="error" action={<IconButton icon={X} label="Dismiss" onPress={dismissError} />}>
              {error}
            </Notice>
          )}
          {warnings.map((warning) => (
            <Notice key={warning} level="warning">
              {warning}
            </Notice>
          ))}
          <CommitBox stagedCount={staged.length} mergeMessage={overview.mergeMessage} />
          {!staged.length && !unstaged.length && (
            <p className="muted">No changes. Edits show up here as they are saved.</p>
          )}
        </div>
        <ChangedFiles files={staged} staged />
        <ChangedFiles files={unstaged} staged={false} />
        <Commits overview={overview} />
      </div>
    </>
  );
}
