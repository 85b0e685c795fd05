// What the browser holds for Lathe: its size, the offline copy, the error log, and erasing it all.
import { useRef, useState } from 'react';
import { formatCount, formatSize, plural } from '../../core/format';
import { RETENTION } from '../../core/review/retention';
import { countEngines, downloadEngines, useOffline } from '../../store/app/offline';
import { bugReport, eraseAndRestart, storageUse } from '../../store/app/privacy';
import { report, useNotices } from '../../store/notices';
import { CodeBlock } from '../code/CodeBlock';
import { Button } from '../kit/Button';
import { useLoaded } from '../kit/loaded';
import { Notice, Progress, Section } from '../kit/status';

export default function Storage() {
  const { value: use } = useLoaded(storageUse, null);
  const errors = useNotices(({ log }) => log.length);
  const [confirming, setConfirming] = useState(false);
  const erase = (
    <Button variant="danger" onPress={eraseAndRestart}>
      Erase now
    </Button>
  );
  return (
    <>
      <Section
        title="Storage"
        hint={`Each folder keeps its last ${RETENTION.mostEntries} approvals, up to ${formatSize(RETENTION.mostBytes)}, and always the latest ${RETENTION.alwaysKept}. Other diffs in chats stay viewable for ${RETENTION.cardDiffDays} days.`}
      >
        {use && (
          <p>
            {formatSize(use.usage)} used of {formatSize(use.quota)}.{' '}
            {use.persistent
              ? 'Chrome keeps it until you erase it.'
              : 'Chrome may clear it when the disk runs low. Installing Lathe as an app usually makes it permanent.'}
          </p>
        )}
      </Section>
      <Engines />
      <Section
        title="Error log"
        hint={
          errors
            ? `${plural(errors, 'error')} since this page opened. Keys are left out.`
            : 'No errors since this page opened.'
        }
      >
        <CodeBlock code={bugReport().trim()} />
      </Section>
      <Section
        title="Erase everything"
        hint="Chats, undo history, drafts, settings, keys, downloaded models and the sample. Your folders are not touched."
      >
        {confirming ? (
          <Notice level="warning" action={erase}>
            This cannot be undone.
          </Notice>
        ) : (
          <div>
            <Button variant="danger" onPress={() => setConfirming(true)}>
              Erase everything…
            </Button>
          </div>
        )}
      </Section>
    </>
  );
}

function Engines() {
  useLoaded(countEngines, null);
  const engines = useOffline((offline) => offline.engines);
  const download = useRef<AbortController>(null);
  const start = () => {
    download.current = new AbortController();
    downloadEngines(download.current.signal).catch(report);
  };
  return (
    <Section
      title="Offline"
      hint="Chat, edits and review work offline from the first visit. The terminal, Python, git and the checkers are kept once you have used them."
    >
      {!engines && <p className="muted">The offline copy is not ready yet.</p>}
      {engines?.missing === 0 && <Notice level="ok">Everything works offline.</Notice>}
      {engines?.fetched !== undefined ? (
        <div className="row">
          <Progress
            label={`${formatCount(engines.fetched)} of ${plural(engines.missing, 'file')}`}
            value={engines.fetched / engines.missing}
          />
          <Button onPress={() => download.current?.abort()}>Cancel</Button>
        </div>
      ) : (
        Boolean(engines?.missing) && (
          <div>
            <Button onPress={start}>Download everything for offline use</Button>
          </div>
        )
      )}
    </Section>
  );
}
