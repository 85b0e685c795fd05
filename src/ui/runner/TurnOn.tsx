// The command that turns the runner on.
import { useRunner } from '../../store/runner/runner';
import { Command } from '../kit/Copy';
import { wordsFor } from './words';

const USUAL_PORT = '5284';

/** How the tab's programs say that something takes the machine. */
const NEEDS_MACHINE = /^(Could not run|Different) here: .*lathe --native/m;

export function TurnOn() {
  const isOwnServer = location.hostname === 'localhost' && location.pathname === '/';
  const port = isOwnServer && location.port !== USUAL_PORT ? ` --port ${location.port}` : '';
  return (
    <>
      <p>
        To run this machine’s own programs on the draft, start Lathe {isOwnServer && 'again '}from the folder, like
        this:
      </p>
      <Command text={`lathe --native .${port}`} />
      <p className="muted">
        From a clone of Lathe, it is <code>npm start -- --native FOLDER{port}</code>.
        {!isOwnServer && ' It serves Lathe at an address of its own, with chats of its own.'}
      </p>
    </>
  );
}

/** For the card of a command, if what it printed shows that the tab lacks a program. */
export function MissingProgram({ output }: { output: string }) {
  const isConnected = useRunner(({ connection }) => connection.state === 'connected');
  if (isConnected || !NEEDS_MACHINE.test(output)) return null;
  return (
    <div className="card-part card-details">
      <RunnerHint />
    </div>
  );
}

/** Why the runner is not connected, and the way to it. */
export function RunnerHint() {
  const connection = useRunner((status) => status.connection);
  return (
    <div className="stack muted">
      {connection.state !== 'off' && <p>{wordsFor(connection).long}</p>}
      {connection.state !== 'unpaired' && <TurnOn />}
    </div>
  );
}
