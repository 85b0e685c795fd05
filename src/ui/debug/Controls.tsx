// The debugger's toolbar: starting a run, the step buttons, and who drives.
import { ArrowDownToDot, ArrowUpFromDot, Bot, Hand, Pause, Play, RedoDot, RotateCcw, Square } from 'lucide-react';
import { useEffect, useState } from 'react';
import { nameOf } from '../../core/path';
import {
  handTo,
  isDebuggable,
  pauseRun,
  type RunView,
  restartRun,
  startRun,
  step,
  stopRun,
} from '../../store/debug/debug';
import { useDocuments } from '../../store/files/documents';
import { useOpenFiles } from '../../store/layout';
import { Button, IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';
import { matches } from '../kit/keys';
import { Spinner } from '../kit/status';

const STEPS = [
  { action: 'continue', label: 'Continue', icon: Play, keys: 'F8' },
  { action: 'over', label: 'Step over', icon: RedoDot, keys: 'F10' },
  { action: 'into', label: 'Step into', icon: ArrowDownToDot, keys: 'F11' },
  { action: 'out', label: 'Step out', icon: ArrowUpFromDot, keys: 'Shift+F11' },
] as const;

const REASONS = { breakpoint: 'at a breakpoint', step: 'after a step', error: 'on an error', pause: 'on request' };

function statusOf({ program, state }: RunView): string {
  if (state.is === 'ended') return `${program} ${state.outcome}`;
  if (state.is !== 'paused') return `${program} is ${state.is}…`;
  return `Paused ${REASONS[state.reason]}: ${state.frames[0]?.path}:${state.frames[0]?.line}`;
}

export function Controls({ run }: { run?: RunView }) {
  const [args, setArgs] = useState('');
  const live = run && run.state.is !== 'ended';
  const busy = live && run.state.is !== 'paused';
  return (
    <div className="toolbar">
      {live ? <Steps busy={Boolean(busy)} /> : <Start args={args} onArgs={setArgs} />}
      {run && (
        <IconButton icon={RotateCcw} label="Restart" hint={`Restart ${run.program}`} onPress={() => restartRun(run)} />
      )}
      {busy && <Spinner />}
      <span className="grow clip debug-status" role="status">
        {run && statusOf(run)}
      </span>
      {live && (
        <Button
          variant="quiet"
          icon={run.driver === 'model' ? Hand : Bot}
          onPress={() => handTo(run.driver === 'model' ? 'person' : 'model')}
        >
          {run.driver === 'model' ? 'Take over from the model' : 'Hand to the model'}
        </Button>
      )}
    </div>
  );
}

function Start({ args, onArgs }: { args: string; onArgs(args: string): void }) {
  const path = useOpenFiles(({ active }) => (active && isDebuggable(active) ? active : null));
  const unsaved = useDocuments(({ documents }) => path && documents.get(path)?.unsaved !== undefined);
  if (!path) return <span className="muted clip">Open a JS, TS or Python file to debug it.</span>;
  return (
    <>
      <Button icon={Play} onPress={() => startRun(path, args)}>
        {unsaved ? 'Save and debug' : 'Debug'} {nameOf(path)}
      </Button>
      <TextField
        label="Arguments"
        hideLabel
        placeholder="Arguments"
        value={args}
        onChange={onArgs}
        onKeyDown={(event) => (event.key === 'Enter' ? startRun(path, args) : event.continuePropagation())}
      />
    </>
  );
}

/** The step buttons stay enabled between two stops, so that the focus stays on them. */
function Steps({ busy }: { busy: boolean }) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const wanted = STEPS.find(({ keys }) => matches(event, keys));
      if (!wanted) return;
      event.preventDefault();
      event.stopPropagation();
      step(wanted.action);
    };
    addEventListener('keydown', onKey, true);
    return () => removeEventListener('keydown', onKey, true);
  }, []);
  return (
    <>
      {STEPS.map(({ action, label, icon, keys }) =>
        busy && action === 'continue' ? (
          <IconButton key={action} icon={Pause} label="Pause" onPress={pauseRun} />
        ) : (
          <IconButton
            key={action}
            icon={icon}
            label={label}
            hint={`${label} (${keys})`}
            aria-disabled={busy}
            onPress={() => step(action)}
          />
        ),
      )}
      <IconButton icon={Square} label="End the run" onPress={stopRun} />
    </>
  );
}
