import { expect, test } from 'vitest';
import { wantsNetwork } from './permissions';

test.each([
  ['npm install', true],
  ['npm create vite@latest app', true],
  ['npx -y prettier', true],
  ['pnpm add -D vitest', true],
  ['.venv/bin/pip install -r requirements.txt', true],
  ['python3 -m pip install numpy', true],
  ['go mod tidy', true],
  ['cargo add serde', true],
  ['npm init -y', false],
  ['npm test', false],
  ['npm run install-check', false],
  ['npm install --offline', false],
  ['npx vitest run', false],
  ['go test ./...', false],
  ['pip list', false],
])('%s asks for the network: %s', (line, wants) => {
  expect(wantsNetwork(line.split(' '), {})).toBe(wants);
});
