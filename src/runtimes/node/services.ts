// What any guest that runs Node modules needs from the executor.
import { type Bytes, utf8 } from '../../core/bytes';
import type { Path } from '../../core/path';
import type { Machine } from '../program';
import { fileService } from '../sandbox/file-service';
import { loadTypeScript } from '../typescript';
import { lookUp } from './installed';
import type { NodeServices, Transpiled } from './job';
import { parse } from './parsing';
import { absolute } from './tree';

const MOST_TRANSPILED_CHARACTERS = 2_000_000;

export const nodeServices = (machine: Machine, output: (fd: 1 | 2, bytes: Bytes) => void): NodeServices => ({
  ...fileService({ ...machine, list: machine.listWithLinks }),
  realPath: async (file) => `/${await machine.realPath(absolute('/', file).slice(1) as Path)}`,
  recall: async (topic, file) => [await lookUp(machine, topic, file)],
  output(fd, data) {
    if (typeof data === 'string') output(fd, utf8(data));
    else if (data instanceof Uint8Array) output(fd, data);
  },
  parse,
  transpile,
});

/** For the few files that need more than their types removed. It runs here so that TypeScript loads only once. */
async function transpile(source: string, fileName: string, given: Record<string, unknown>): Promise<Transpiled> {
  if (source.length > MOST_TRANSPILED_CHARACTERS) {
    throw new Error(`${fileName} has decorators or namespaces and is over 2 MB. Split it, or run its compiled form.`);
  }
  const ts = await loadTypeScript();
  const { options } = ts.convertCompilerOptionsFromJson(given, '/');
  const { outputText, sourceMapText, diagnostics } = ts.transpileModule(source, {
    fileName,
    reportDiagnostics: true,
    compilerOptions: { ...options, target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve, sourceMap: true },
  });
  const fault = diagnostics?.find(({ file }) => file);
  if (!fault) return { code: outputText, map: sourceMapText };
  const { line = 0, character = 0 } = fault.file?.getLineAndCharacterOfPosition(fault.start ?? 0) ?? {};
  throw new SyntaxError(`${ts.flattenDiagnosticMessageText(fault.messageText, '\n')} (${line + 1}:${character})`);
}
