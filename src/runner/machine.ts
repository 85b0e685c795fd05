// What the tab is told about the machine when it pairs.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Confinement, Machine } from '../core/runner';
import { searchPath } from './confinement/environment';
import { namesIn } from './places';

export const execute = promisify(execFile);

export async function machineOf(folder: string, confinement: Confinement): Promise<Machine> {
  const gitSetting = (key: string) =>
    execute('git', ['config', '--get', key], { cwd: folder }).then(
      ({ stdout }) => stdout.trim(),
      () => '',
    );
  const [name, email] = await Promise.all([gitSetting('user.name'), gitSetting('user.email')]);
  const files = searchPath().flatMap(namesIn);
  const programs = process.platform === 'win32' ? files.map((file) => path.parse(file).name) : files;
  return { folder, platform: process.platform, confinement, programs: [...new Set(programs)], author: { name, email } };
}
