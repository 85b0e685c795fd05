// Reads tsconfig files, and finds the one that a file belongs to.
import type TS from 'typescript';
import { ancestorsOf, childOf, MOUNT, nameOf, type Path, parentOf, ROOT } from '../../../core/path';
import { CONFIG_NAMES } from '../kinds';
import { ts } from './compiler';
import { fileNameOf, type Mirror } from './mirror';
import { typescriptMajor } from './packages';

/** `emits` says that `tsc` would write files for it. */
type Parsed = TS.ParsedCommandLine & { emits?: boolean };

export type Config = Parsed & { fileName: string; roots: ReadonlySet<string> };

/** The function behind `ts.sys.readDirectory`, which the compiler exports without declaring it. */
type MatchFiles = (...args: unknown[]) => string[];

const MOST_LOOSE_FILES = 2000;

/** Names the project of the files that have no tsconfig above them. */
export const LOOSE = `${MOUNT}/(no tsconfig).json`;

export const LOOSE_OPTIONS: TS.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  types: ['*'],
  allowJs: true,
  allowImportingTsExtensions: true,
  noEmit: true,
  noImplicitAny: false,
  noUncheckedSideEffectImports: false,
  skipLibCheck: true,
};

/** TypeScript 6 changed these defaults. A project is judged by those of the version that it uses. */
const BEFORE_6: TS.CompilerOptions = { strict: false, noUncheckedSideEffectImports: false };
const UNLESS_6: TS.CompilerOptions = { types: ['*'], ignoreDeprecations: '6.0' };

export const isMainConfig = (path: string): boolean => CONFIG_NAMES.includes(nameOf(path));

export const directoryReader =
  (mirror: Mirror): NonNullable<TS.LanguageServiceHost['readDirectory']> =>
  (folder, extensions, excludes, includes, depth) => {
    const matchFiles: MatchFiles = Reflect.get(ts, 'matchFiles');
    return matchFiles(folder, extensions, excludes, includes, true, MOUNT, depth, mirror.entries, String);
  };

export class Configs {
  readonly #parsed = new Map<string, Config | undefined>();
  /** Loose files that were asked about, which may be ignored or JavaScript. */
  readonly #asked = new Set<string>();
  #layout = -1;

  constructor(private readonly mirror: Mirror) {}

  async get(fileName: string): Promise<Config | undefined> {
    if (this.#layout !== this.mirror.layout) this.#parsed.clear();
    this.#layout = this.mirror.layout;
    if (!this.#parsed.has(fileName)) {
      const parsed = fileName === LOOSE ? await this.#loose() : await this.mirror.settle(() => this.#parse(fileName));
      this.#parsed.set(fileName, parsed && { ...parsed, fileName, roots: new Set(parsed.fileNames) });
    }
    return this.#parsed.get(fileName);
  }

  /** The configurations above a file, nearest first, each after those that it references. */
  async above(path: Path): Promise<Config[]> {
    const folders = [ROOT, ...ancestorsOf(path)].reverse();
    const names = folders.flatMap((folder) => CONFIG_NAMES.map((name) => fileNameOf(childOf(folder, name))));
    return this.withReferences(await this.mirror.settle(() => names.filter(this.mirror.fileExists)));
  }

  async withReferences(fileNames: readonly string[], visited = new Set<string>()): Promise<Config[]> {
    const found: Config[] = [];
    for (const fileName of fileNames) {
      const config = !visited.has(fileName) && visited.add(fileName) && (await this.get(fileName));
      if (!config) continue;
      const references = config.projectReferences?.map(ts.resolveProjectReferencePath) ?? [];
      found.push(...(await this.withReferences(references, visited)), config);
    }
    return found;
  }

  async looseWith(fileName: string): Promise<Config | undefined> {
    if ((await this.get(LOOSE))?.roots.has(fileName)) return this.get(LOOSE);
    this.#asked.add(fileName);
    this.#parsed.delete(LOOSE);
    return this.get(LOOSE);
  }

  /** The scripts and configurations that are not ignored, with the drafted ones. */
  async sources(): Promise<Path[]> {
    const { disk, overrides } = this.mirror;
    return [...new Set([...(await disk.sources()), ...overrides.keys()])].filter(
      (path) => overrides.get(path) !== null,
    );
  }

  #parse(fileName: string): Parsed | undefined {
    const { mirror } = this;
    if (!mirror.fileExists(fileName)) return undefined;
    const { fileExists, readFile, realpath } = mirror;
    const readDirectory = directoryReader(mirror);
    const host = { fileExists, readFile, realpath, readDirectory, useCaseSensitiveFileNames: true };
    const source = ts.parseJsonText(fileName, readFile(fileName) ?? '');
    const parsed = ts.parseJsonSourceFileConfigFileContent(source, host, parentOf(fileName as Path), {}, fileName);
    const major = typescriptMajor(mirror, fileName);
    const defaults = { ...(major && major < 6 ? BEFORE_6 : {}), ...(major && major >= 6 ? {} : UNLESS_6) };
    for (const [name, value] of Object.entries(defaults)) parsed.options[name] ??= value;
    const emits = !parsed.options.noEmit;
    // As `tsc --noEmit`. A project that others reference keeps its outputs, because they are how it is imported.
    if (!parsed.options.composite) parsed.options.noEmit = true;
    return { ...parsed, emits };
  }

  async #loose(): Promise<TS.ParsedCommandLine> {
    const sources = await this.sources();
    const homes = new Set(sources.filter(isMainConfig).map(parentOf));
    const isLoose = (path: Path) => ![ROOT, ...ancestorsOf(path)].some((folder) => homes.has(folder));
    const typed = sources.filter((path) => /\.[cm]?tsx?$/.test(path) && isLoose(path));
    const asked = await this.mirror.settle(() => [...this.#asked].filter(this.mirror.fileExists));
    const fileNames = [...new Set([...typed.slice(0, MOST_LOOSE_FILES).map(fileNameOf), ...asked])].sort();
    return { fileNames, options: { ...LOOSE_OPTIONS, configFilePath: LOOSE }, errors: [] };
  }
}
