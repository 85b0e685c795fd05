// Whether the tests of the runner can run on this machine.
import { spawnSync } from 'node:child_process';

export const canConfine = spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-all', 'true']).status === 0;
if (!canConfine && process.env.CI) throw new Error('bubblewrap does not work here, so the guards cannot be tested.');
