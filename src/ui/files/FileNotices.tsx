// What the person must know about the open file: a failed save, a change on disk, a drafted change.
import { useState } from 'react';
import { nameOf, type Path } from '../../core/path';
import { compareWithDisk, type Document, revert, saveFile } from '../../store/files/documents';
import { showDrafted, useIsDrafted } from '../../store/files/drafted';
import { report } from '../../store/notices';
import { Button } from '../kit/Button';
import { Confirm } from '../kit/Confirm';
import { Notice } from '../kit/status';

const MEANWHILE = {
  changed: 'This file has changed on disk. Saving merges your edits with that change.',
  deleted: 'This file has been deleted or moved on disk. Saving creates it again.',
};

export function FileNotices({ path, document: { failure, meanwhile } }: { path: Path; document: Document }) {
  const drafted = useIsDrafted(path);
  const [discarding, setDiscarding] = useState<Path>();
  const conflict = failure?.type === 'conflict';
  const unencodable = failure?.message.includes('cannot hold');
  return (
    <div className="file-notices">
      {(failure || meanwhile) && (
        <Notice level={failure ? 'error' : 'warning'}>
          <p>{failure?.message ?? (meanwhile && MEANWHILE[meanwhile])}</p>
          <div className="row wrap">
            {meanwhile === 'changed' && !unencodable && (
              <Button onPress={() => compareWithDisk(path).catch(report)}>Compare</Button>
            )}
            {conflict && <Button onPress={() => saveFile(path, { overwrite: true })}>Overwrite</Button>}
            {unencodable && <Button onPress={() => saveFile(path, { asUtf8: true })}>Save as UTF-8</Button>}
            {meanwhile && <Button onPress={() => setDiscarding(path)}>Discard my edits</Button>}
          </div>
        </Notice>
      )}
      {discarding && (
        <Confirm
          title={`Discard your edits to ${nameOf(discarding)}?`}
          verb="Discard"
          onConfirm={() => revert(discarding)}
          onClose={() => setDiscarding(undefined)}
        >
          They are not on disk, so they cannot be brought back.
        </Confirm>
      )}
      {drafted && (
        <Notice>
          A change to this file is drafted, and not yet on disk.{' '}
          <button type="button" className="link" onClick={() => showDrafted(path)}>
            View it
          </button>
        </Notice>
      )}
    </div>
  );
}
