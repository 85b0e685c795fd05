// Whether the runner is connected, how to turn it on, and the mirrors that it keeps.
import { useState } from 'react';
import { formatSize } from '../../core/format';
import type { MirrorSummary } from '../../core/runner';
import { useChats } from '../../store/chat/drawn';
import { report } from '../../store/notices';
import { connectRunner, listMirrors, removeMirror, useRunner } from '../../store/runner/runner';
import { Button } from '../kit/Button';
import { useLoaded } from '../kit/loaded';
import { Notice, Section } from '../kit/status';
import { TurnOn } from './TurnOn';
import { wordsFor } from './words';

export default function RunnerSettings() {
  const connection = useRunner((status) => status.connection);
  const { level, long } = wordsFor(connection);
  const retry = connection.state === 'refused' && <Button onPress={connectRunner}>Try again</Button>;
  return (
    <>
      <Section
        title="Runner"
        hint="Optional. It runs go, cargo, pnpm, compiled Python packages and dev servers on a copy of the draft. What they change comes to review."
      >
        <Notice level={level} action={retry}>
          {long}
        </Notice>
        {connection.state !== 'connected' && connection.state !== 'unpaired' && <TurnOn />}
      </Section>
      {connection.state === 'connected' && <Mirrors />}
    </>
  );
}

function Mirrors() {
  const [removals, setRemovals] = useState(0);
  const { latest: list, error } = useLoaded(listMirrors, removals);
  const remove = (id: string) => removeMirror(id).then(() => setRemovals((count) => count + 1), report);
  const limits = list
    ? ` A folder of up to ${formatSize(list.mostBytes)} can be mirrored. Each keeps its ${list.mostPerFolder} latest mirrors, for 30 days.`
    : '';
  return (
    <Section
      title="Mirrors"
      hint={`Removing one loses only what was installed or built in it: the next command makes it again.${limits}`}
    >
      {error && <Notice level="error">{error}</Notice>}
      {!list && !error && <p className="muted">Measuring…</p>}
      {list?.mirrors.length === 0 && <p className="muted">None yet. The first command of a chat makes one.</p>}
      {list?.mirrors.map((mirror) => (
        <MirrorRow key={mirror.id} mirror={mirror} onRemove={() => remove(mirror.id)} />
      ))}
    </Section>
  );
}

function MirrorRow({ mirror, onRemove }: { mirror: MirrorSummary; onRemove(): void }) {
  const { folder, draft, bytes, usedAt, busy } = mirror;
  const chat = useChats(({ all }) => all.find(({ id }) => id === draft)?.title);
  const name = draft === 'disk' ? 'Your terminals' : (chat ?? 'A chat');
  return (
    <div className="row">
      <div className="grow clip">
        <p className="clip">{name}</p>
        <p className="clip muted" title={folder}>
          {formatSize(bytes)} · {new Date(usedAt).toLocaleDateString()} · {folder}
        </p>
      </div>
      <Button aria-label={`Remove the mirror of ${name}`} isDisabled={busy} onPress={onRemove}>
        {busy ? 'In use' : 'Remove'}
      </Button>
    </div>
  );
}
