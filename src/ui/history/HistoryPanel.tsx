// Every approval, the latest first, each with its diff and its own undo.

import { History, Redo2, Undo2 } from 'lucide-react';
import { memo } from 'react';
import { plural, someOf } from '../../core/format';
import type { HistoryEntry } from '../../core/review/history';
import { itemsOf } from '../../core/review/items';
import { report } from '../../store/notices';
import { useHistory } from '../../store/review/history';
import { flipEntries, undoTurn } from '../../store/review/undo';
import { showChanges } from '../../store/review/viewer';
import { Button, IconButton } from '../kit/Button';
import { ignoreRepeats } from '../kit/Dialog';
import { Empty } from '../kit/status';
import './history.css';

export default function HistoryPanel() {
  const entries = useHistory((history) => history.entries);
  if (!entries.length) {
    return (
      <Empty icon={History} title="Nothing has been written yet">
        Each change that you approve or save appears here, and can be undone by itself.
      </Empty>
    );
  }
  const turns = Map.groupBy(entries.toReversed(), ({ id, turnId }) => turnId ?? id);
  return (
    <ul className="plain-list scroll history">
      {[...turns].map(([turnId, group]) => (
        <li key={turnId}>
          {group.length > 1 && (
            <div className="row history-turn">
              <span className="grow muted">One turn, {plural(group.length, 'approval')}</span>
              <Button
                variant="quiet"
                isDisabled={group.every(({ undone }) => undone)}
                onPress={() => undoTurn(turnId).catch(report)}
              >
                Undo turn
              </Button>
            </div>
          )}
          {group.map((entry) => (
            <Entry key={entry.id} entry={entry} />
          ))}
        </li>
      ))}
    </ul>
  );
}

const Entry = memo(({ entry }: { entry: HistoryEntry }) => {
  const { description, at, changes, undone } = entry;
  const when = new Date(at).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  const files = someOf(
    itemsOf(changes).map(({ path }) => path),
    2,
  );
  return (
    <div className="row history-entry" onClickCapture={ignoreRepeats}>
      <button
        type="button"
        className="list-row"
        title={description}
        onClick={() => showChanges(`Diff: ${description}`, changes)}
      >
        <span className="clip">{undone ? <del>{description}</del> : description}</span>
        <span className="clip muted">{[undone && 'Undone', when, files].filter(Boolean).join(' · ')}</span>
      </button>
      <IconButton
        icon={undone ? Redo2 : Undo2}
        label={`${undone ? 'Redo' : 'Undo'}: ${description}`}
        onPress={() => flipEntries([entry]).catch(report)}
      />
    </div>
  );
});
