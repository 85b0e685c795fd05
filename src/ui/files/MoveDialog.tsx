// Asks which folder a file or a folder should move to.
import { useEffect, useState } from 'react';
import { childOf, nameOf, type Path, parentOf, parsePath } from '../../core/path';
import { disk } from '../../store/files/disk';
import { canMoveInto, moveInto } from '../../store/files/tree';
import { report } from '../../store/notices';
import { findFolders } from '../../store/search/search';
import { TextField } from '../kit/fields';
import { Ask } from './Ask';

const MOST_OFFERED = 30;

export function MoveDialog({ path, onClose }: { path: Path; onClose(): void }) {
  const [typed, setTyped] = useState<string>(parentOf(path));
  const [offers, setOffers] = useState<Path[]>([]);
  const [outcome, setOutcome] = useState('');

  useEffect(() => {
    let wanted = true;
    findFolders(typed.trim(), MOST_OFFERED).then((found) => wanted && setOffers(found), report);
    outcomeOf(path, typed).then(
      (text) => wanted && setOutcome(text),
      () => wanted && setOutcome(''), // Move says what is wrong with it.
    );
    return () => {
      wanted = false;
    };
  }, [path, typed]);

  return (
    <Ask title={`Move ${path}`} verb="Move" run={async () => moveInto(path, folderNamed(typed))} onClose={onClose}>
      <TextField
        label="To the folder"
        placeholder="The top of the project"
        hint={outcome || 'Type a folder, or nothing for the top of the project.'}
        offers={offers.filter((folder) => canMoveInto(path, folder))}
        autoComplete="off"
        value={typed}
        onChange={setTyped}
        onFocus={({ target }) => target instanceof HTMLInputElement && target.select()}
        autoFocus
      />
    </Ask>
  );
}

const folderNamed = (typed: string) => parsePath(`./${typed.trim()}`);

async function outcomeOf(path: Path, typed: string): Promise<string> {
  const folder = folderNamed(typed);
  if (!canMoveInto(path, folder)) return '';
  const made = (await disk.exists(folder)) ? '' : ` ${folder} does not exist yet, and will be made.`;
  return `It becomes ${childOf(folder, nameOf(path))}.${made}`;
}
