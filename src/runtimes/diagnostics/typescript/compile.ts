// Checks whole projects as `tsc --noEmit` does, and words the errors as it does.
import type TS from 'typescript';
import { ts } from './compiler';
import type { Config } from './configs';
import { LIBRARY_FOLDER } from './libraries';
import { isInPackage, type Mirror } from './mirror';
import { withoutMissing } from './packages';
import type { Project } from './project';

/** `configs` and `cwd` are absolute. `isBuild` takes in the projects that they reference, as `tsc -b` does. */
export type Compilation = { configs: string[]; isBuild: boolean; mayEmit: boolean; cwd: string };

/** With `wouldEmit`, the real one would have written files, and nothing was checked. */
export type Compiled = { version: string; wouldEmit: boolean; errors: string; missing: string[] };

type Open = (config: Config) => Promise<{ project: Project; program: TS.Program }>;

export async function compile(mirror: Mirror, configs: Config[], open: Open, how: Compilation): Promise<Compiled> {
  const wouldEmit = how.mayEmit && configs.some(({ emits, roots }) => emits && roots.size);
  const errors: TS.Diagnostic[] = [];
  const missing = new Set<string>();
  for (const config of wouldEmit ? [] : configs) {
    const { project, program } = await open(config);
    const general = [...config.errors, ...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()];
    const own = program.getSourceFiles().filter(({ fileName }) => isOwn(fileName));
    const byFile = own.map(({ fileName }) => [fileName, project.diagnosticsOf(fileName).diagnostics] as const);
    for (const [fileName, diagnostics] of [[config.fileName, general] as const, ...byFile]) {
      const split = await mirror.settle(() => withoutMissing(mirror, fileName, diagnostics, config.options));
      errors.push(...split.kept);
      for (const name of split.missing) missing.add(name);
    }
  }
  const host = { getCurrentDirectory: () => how.cwd, getCanonicalFileName: String, getNewLine: () => '\n' };
  const text = ts.formatDiagnostics(ts.sortAndDeduplicateDiagnostics(errors), host);
  return { version: ts.version, wouldEmit, errors: text, missing: [...missing] };
}

const isOwn = (fileName: string) => !isInPackage(fileName) && !fileName.startsWith(`${LIBRARY_FOLDER}/`);
