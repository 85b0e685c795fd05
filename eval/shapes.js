// The usual shapes of a task.
import assert from 'node:assert/strict';

export const manifest = { 'package.json': '{\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n' };

export const testOf = (file, name, ...assertions) =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${name} } from './${file}';\n\ntest('${name}', () => {\n${assertions.map((line) => `  assert.${line};\n`).join('')}});\n`;

/** A task whose solution replaces text in its files. */
export function replacing(task, ...replacements) {
  const solution = {};
  for (const [path, from, to] of replacements)
    solution[path] = (solution[path] ?? task.files[path]).replaceAll(from, to);
  return { ...task, solution: { ...solution, ...task.solution } };
}

/** The same, where the wording leaves room for exactly one result. */
export function exactly(task, ...replacements) {
  const { solution } = replacing(task, ...replacements);
  const check = ({ text }) => {
    for (const [path, content] of Object.entries(solution)) assert.equal(text(path), content);
  };
  return { ...task, solution, check };
}
