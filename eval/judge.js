// Judges a folder. The checks run code that a model wrote, so they get a process that may only read.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { YAML_FOLDER } from './projects/yaml-tasks.js';

const CONFINED = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';

/** Why the task is not solved, or undefined if it is. */
export function faultOf(task, folder, answer = '') {
  const dir = fs.realpathSync(folder);
  const readable = [dir, import.meta.dirname, YAML_FOLDER].map((one) => `--allow-fs-read=${path.join(one, '*')}`);
  const args = [
    CONFINED,
    ...readable,
    path.join(import.meta.dirname, 'check.js'),
    task.name,
    dir,
    answer.slice(-20_000).replaceAll('\0', ''),
  ];
  const { stdout } = spawnSync(process.execPath, args, { env: {}, encoding: 'utf8', timeout: 30_000 });
  const verdict = stdout.trim().split('\n').at(-1);
  return verdict === 'solved' ? undefined : verdict || 'the check did not finish';
}
