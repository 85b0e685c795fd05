// The Debugger panel.
import { pauseOf, useDebug } from '../../store/debug/debug';
import { Waiting } from '../review/Waiting';
import { Breakpoints } from './Breakpoints';
import { CallStack } from './CallStack';
import { Console } from './Console';
import { Controls } from './Controls';
import { Variables } from './Variables';
import './debug.css';

export default function Debugger() {
  const { run, frame, epoch } = useDebug();
  const pause = useDebug(pauseOf);
  return (
    <div className="debugger">
      <Controls run={run} />
      <Waiting reviewId={run?.reviewId}>What the program wrote waits for your review.</Waiting>
      <div className="debug-columns">
        <div className="debug-column scroll">
          {pause && <CallStack frames={pause.frames} chosen={frame} />}
          <Breakpoints />
        </div>
        <section className="debug-column scroll" aria-label="Variables">
          <h3>Variables</h3>
          {/* Hidden, not removed, between two stops, so that what is open stays open. */}
          <div hidden={!pause}>{run && <Variables key={`${run.id} ${frame}`} epoch={epoch} />}</div>
          {!pause && <p className="debug-hint">They show here while the program is paused.</p>}
        </section>
        <Console entries={run?.console ?? []} canEvaluate={Boolean(pause)}>
          {pause?.detail && <pre data-kind={pause.reason === 'error' ? 'error' : undefined}>{pause.detail}</pre>}
        </Console>
      </div>
    </div>
  );
}
