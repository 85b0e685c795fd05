// Loading installed packages, warm, as the shell times it, beside real Node. It installs them first, with npm.
import { execSync } from 'node:child_process';
import { setStage } from '../e2e/support/stage.js';
import { interleaved, timed } from './support/measure.js';

const dependencies = {
  express: '5.1.0',
  react: '19.1.0',
  'react-dom': '19.1.0',
  jsdom: '26.1.0',
  vite: '6.3.5',
  vitest: '3.2.4',
  '@testing-library/dom': '10.4.0',
  '@testing-library/react': '16.3.0',
};

const project = {
  'package.json': JSON.stringify({ private: true, dependencies }),
  'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }',
  'Counter.test.tsx': `// @vitest-environment jsdom
import { fireEvent, render, screen } from '@testing-library/react';
import { useState } from 'react';
import { expect, test } from 'vitest';

function Counter() {
  const [count, setCount] = useState(0);
  return <button onClick={() => setCount(count + 1)}>{count}</button>;
}

test('counts', () => {
  render(<Counter />);
  fireEvent.click(screen.getByText('0'));
  expect(screen.getByRole('button').textContent).toBe('1');
});
`,
};

const COMMANDS = {
  "require('express')": `node -e "require('express')"`,
  'a React component test': 'node node_modules/vitest/vitest.mjs run',
};

export default async function (report) {
  const stage = await setStage();
  try {
    const person = await stage.newPerson(project);
    execSync('npm install --ignore-scripts --no-audit --no-fund', { cwd: person.dir, stdio: 'pipe' });
    await person.open();
    for (const [name, command] of Object.entries(COMMANDS)) {
      const real = () => timed(() => execSync(command, { cwd: person.dir, stdio: 'pipe' }));
      const ours = async () => {
        const [result] = await person.turn([['run_terminal', { command: `time ${command}` }]]);
        if (!result.endsWith('exit code 0')) throw new Error(`${name} failed: ${result}`);
        const [, minutes, seconds] = /real\s+(\d+)m([\d.]+)s/.exec(result);
        return minutes * 60_000 + seconds * 1000;
      };
      report({ name: `first ${name}`, ours: await ours() });
      await real();
      const [inTab, onMachine] = await interleaved(5, ours, real);
      const baseline = { name: `Node ${process.versions.node}`, value: onMachine };
      report({ name: `warm ${name}`, ours: inTab, baseline, target: 2 });
    }
  } finally {
    await stage.close();
  }
}
