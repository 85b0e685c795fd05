// The message of the next commit.
import { Sparkles } from 'lucide-react';
import { plural } from '../../core/format';
import { abortMerge, commit, draftMessage, useCommitMessage, useGit } from '../../store/git/panel';
import { Button, IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';
import { keyLabel, matches } from '../kit/keys';

const SHORTCUT = 'Mod+Enter';

export function CommitBox({ stagedCount, mergeMessage }: { stagedCount: number; mergeMessage?: string }) {
  const { text } = useCommitMessage();
  const isBusy = useGit(({ busy }) => busy !== null);
  const isMerging = mergeMessage !== undefined;
  const canCommit = (isMerging || stagedCount > 0) && Boolean(text.trim() || mergeMessage) && !isBusy;
  const plainLabel = stagedCount ? `Commit ${plural(stagedCount, 'file')}` : 'Nothing staged';
  return (
    <>
      <TextField
        label="Commit message"
        hideLabel
        rows={3}
        placeholder={mergeMessage || `Commit message (${keyLabel(SHORTCUT)} commits)`}
        value={text}
        onChange={(typed) => useCommitMessage.setState({ text: typed })}
        onKeyDown={(event) => (matches(event, SHORTCUT) ? canCommit && commit() : event.continuePropagation())}
      />
      <div className="row">
        <Button variant="primary" className="git-submit" isDisabled={!canCommit} onPress={commit}>
          {isMerging ? 'Commit the merge' : plainLabel}
        </Button>
        {isMerging && (
          <Button isDisabled={isBusy} onPress={abortMerge}>
            Abort the merge
          </Button>
        )}
        <IconButton
          icon={Sparkles}
          label="Draft a message"
          hint="Have the model draft a message from the staged changes"
          isDisabled={!stagedCount || isBusy}
          onPress={draftMessage}
        />
      </div>
    </>
  );
}
