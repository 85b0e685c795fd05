// A warm command through the runner, from the model's reply to its next request, beside the same command run directly.
import { execFileSync } from 'node:child_process';
import { startLathe } from '../e2e/support/lathe.js';
import { setStage } from '../e2e/support/stage.js';
import { interleaved, timed } from './support/measure.js';

const FILES = 10_000;

const project = {
  Makefile: 'count:\n\t@ls src | wc -l\n',
  '.gitignore': 'out\n',
  ...Object.fromEntries(Array.from({ length: FILES }, (_, n) => [`src/part${n % 500}/file${n}.c`, `int f${n};\n`])),
};

export default async function (report) {
  const stage = await setStage();
  const person = await stage.newPerson(project);
  const lathe = await startLathe(person);
  try {
    await person.open();
    await person.sees('Runner: confined');
    const ours = async () => {
      let asked;
      const call = (wire) => {
        wire.calls([['run_terminal', { command: 'make -s' }]]);
        asked = performance.now();
      };
      // The page is not looked at while the command runs, since that would slow it.
      const gap = await new Promise((resolve, reject) => {
        const close = (wire) => {
          resolve(performance.now() - asked);
          wire.text(stage.model.closing);
        };
        person.send(call, close).catch(reject);
      });
      const [result] = await person.finish();
      if (result !== '500\nexit code 0') throw new Error(`make did not run: ${result}`);
      return gap;
    };
    const direct = () => timed(() => execFileSync('make', ['-s'], { cwd: person.dir }));
    report({ name: 'first command, with the copy of 10,000 files', ours: await ours() });
    await person.page.getByText('Reading for search').waitFor({ state: 'hidden', timeout: 120_000 });
    const [throughRunner, directly] = await interleaved(11, ours, direct);
    report({ name: 'a warm command', ours: throughRunner, baseline: { name: 'make itself', value: directly } });
    report({ name: 'what the runner adds', ours: throughRunner - directly, limit: 250 });
  } finally {
    await lathe.stop();
    await stage.close();
  }
}
