// What the person's panel and editor can ask of the debugger.
import type { Path } from '../../core/path';
import { wordsIn } from '../../runtimes/debug/command';
import type { Debugger, DebugView, Driver } from '../../runtimes/debug/debugger';
import type { Query, StepAction } from '../../runtimes/debug/protocol';
import type { Breakpoint } from '../../runtimes/debug/run';
import type { Workspace } from '../../workspace/workspace';
import { debuggableFile } from './shared';

export function panelApi(owner: Debugger, { disk }: Workspace) {
  /** Moving the program takes it over from the model. */
  const takeOver = () => {
    owner.handTo('person');
    return owner.started().run;
  };
  return {
    watch: (viewer: (view: DebugView) => void) => owner.loaded.then(() => owner.watch(viewer)),
    setBreakpoints: (path: Path, wanted: Omit<Breakpoint, 'path'>[]) =>
      owner.loaded.then(() => owner.setBreakpoints(path, wanted)),
    async start(program: Path, args: string): Promise<void> {
      owner.start('person', { program: await debuggableFile(program, disk), args: wordsIn(args) });
    },
    /** The same program and arguments, on the same Draft if the model began it. The new run is the person's. */
    restart(): void {
      const { target, work } = owner.started().run.options;
      owner.start('person', target, work);
    },
    async step(action: StepAction): Promise<void> {
      // A held key asks faster than the program stops.
      if (owner.current?.run.state.is === 'paused') await takeOver().step(action);
    },
    pause: () => takeOver().pause(),
    stop: () => owner.started().run.end('was stopped by the person'),
    handTo: (driver: Driver) => owner.handTo(driver),
    look: (query: Exclude<Query, { do: 'evaluate' }>) => owner.started().run.ask(query),
    /** The console shows the value, or the error. */
    evaluate: (expression: string, frame: number) => owner.evaluate(expression, frame).catch(() => undefined),
  };
}
