// Shown when an undo or a redo could not be made without losing something.
import { report } from '../../store/notices';
import type { Obstacle as Found } from '../../store/review/history';
import { dismissObstacle } from '../../store/review/history';
import { flipEntries } from '../../store/review/undo';
import { showChanges } from '../../store/review/viewer';
import { Button } from '../kit/Button';
import { Dialog } from '../kit/Dialog';

export default function Obstacle({ obstacle: { entries, message, paths, others } }: { obstacle: Found }) {
  const verb = entries[0]?.undone ? 'Redo' : 'Undo';
  const blocked = entries
    .map(({ reverse }) => reverse.changes.filter(({ path }) => paths.includes(path)))
    .find(({ length }) => length);
  const look = () => {
    dismissObstacle();
    showChanges(`What ${verb} would have changed`, blocked ?? []);
  };
  const actions = (
    <>
      {blocked && <Button onPress={look}>Show the change</Button>}
      {others && <Button onPress={() => flipEntries(entries, paths).catch(report)}>{verb} the other files</Button>}
      <Button variant="primary" onPress={dismissObstacle}>
        Leave as it is
      </Button>
    </>
  );
  return (
    <Dialog title={`${verb} changed nothing`} onClose={dismissObstacle} actions={actions}>
      <p>{message}</p>
      {paths.length > 5 && <pre className="output">{paths.join('\n')}</pre>}
      <p className="muted">Your files are as they were. Lathe never overwrites work that came later.</p>
    </Dialog>
  );
}
