// The command that runs a project's tests, as its own files say.
import { isTestFile } from '../../core/direct/wish';
import type { Path } from '../../core/path';
import type { Project } from './project';

export async function testCommandOf({ paths, searchable, read }: Project): Promise<string | undefined> {
  const tests = searchable.filter(isTestFile);
  const manifest = (await read('package.json' as Path))?.lines.join('\n') ?? '';
  const hasScript = /"test"\s*:\s*"(?!echo )/.test(manifest);
  if (hasScript && tests.length) return 'npm test';
  if (tests.some((path) => path.endsWith('.py'))) return 'python -m pytest -q';
  if (paths.has('go.mod' as Path) && tests.length) return 'go test ./...';
  if (paths.has('Cargo.toml' as Path)) return 'cargo test';
  const script = tests.find((path) => /\.[cm]?js$/.test(path));
  const usesNodeTest = script && (await read(script))?.lines.some((line) => line.includes('node:test'));
  return usesNodeTest ? 'node --test' : undefined;
}
