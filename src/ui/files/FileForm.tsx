// Says how the open file is stored. Where its encoding is a guess, it offers the others.
import { Languages } from 'lucide-react';
import type { Path } from '../../core/path';
import { ENCODING_NAMES } from '../../core/text/encoding-names';
import { type Document, reopenWith } from '../../store/files/documents';
import { notify, report } from '../../store/notices';
import { IconButton } from '../kit/Button';
import { Menu } from '../kit/Menu';

export function FileForm({ path, base, isUnsaved }: { path: Path; base: Document['base']; isUnsaved: boolean }) {
  if (!('form' in base)) return null;
  const entries = Object.entries(ENCODING_NAMES).map(([encoding, label]) => ({
    label,
    run: () =>
      isUnsaved
        ? notify('Save or undo your edits before you reopen the file with another encoding.')
        : reopenWith(path, encoding).catch(report),
  }));
  return (
    <>
      <span className="muted clip file-form">{base.form}</span>
      {base.kind === 'text' && base.isGuess && (
        <Menu entries={entries}>
          <IconButton icon={Languages} label="Reopen with encoding" />
        </Menu>
      )}
    </>
  );
}
