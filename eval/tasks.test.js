import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { put } from '../src/testing/disk.js';
import { faultOf } from './judge.js';
import { TASKS } from './tasks.js';

test.each(TASKS)('$name fails its check untouched, and passes it with the reference solution', (task) => {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'lathe-eval-'));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  put(dir, task.files);
  expect(faultOf(task, dir, task.prompt)).toBeTypeOf('string');
  put(dir, task.solution);
  expect(faultOf(task, dir, task.answer)).toBeUndefined();
});
