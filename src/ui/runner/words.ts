// How the runner's connection is put to the person.
import type { Connection } from '../../core/runner';
import type { Level } from '../kit/status';

/** `short` is for the status bar. */
type Words = { level: Level; short: string; long: string };

const CONFINED = {
  bubblewrap: { by: 'bubblewrap', network: 'They have no network unless you allow it.' },
  seatbelt: { by: 'Seatbelt', network: 'They reach only localhost unless you allow more.' },
};

export function wordsFor(connection: Connection): Words {
  switch (connection.state) {
    case 'off':
      return {
        level: 'info',
        short: 'Runner off',
        long: 'The runner is off, so commands run in this tab, which has only Unix tools, Node, Python and git.',
      };
    case 'stopped':
      return {
        level: 'warning',
        short: 'Runner stopped',
        long: 'The runner has stopped, so commands run in this tab again.',
      };
    case 'unpaired':
      return {
        level: 'warning',
        short: 'Runner not paired',
        long: 'The runner was started again, with a new secret. Open the address that it printed, and this tab pairs too.',
      };
    case 'refused':
      return {
        level: 'warning',
        short: 'Runner: another folder',
        long: `${connection.why} It runs nothing for this folder.`,
      };
    case 'connected': {
      const { folder, confinement } = connection.machine;
      const where = `This machine’s programs run in a mirror of ${folder}`;
      if (confinement.kind === 'none') {
        const long = `${where}, but they are not confined, because ${confinement.why}. Each asks first, and can then do all that you can.`;
        return { level: 'warning', short: 'Runner: not confined, asks first', long };
      }
      const { by, network } = CONFINED[confinement.kind];
      const long = `${where}, confined by ${by}. They cannot write outside it, or read secret files and your keys. ${network}`;
      return { level: 'ok', short: `Runner: confined by ${by}`, long };
    }
  }
}
