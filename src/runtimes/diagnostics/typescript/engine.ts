// Answers the executor's questions about TypeScript and JavaScript files, from as many projects as they belong to.
import type TS from 'typescript';
import type { Path } from '../../../core/path';
import { isScript, isTsConfig } from '../kinds';
import { type Fix, joinOutcomes, noOutcome, type Outcome, onLine, syntaxOutcome } from '../problem';
import { type Compilation, type Compiled, compile } from './compile';
import { ts } from './compiler';
import { type Config, Configs, isMainConfig, LOOSE } from './configs';
import { type Disk, fileNameOf, isInPackage, Mirror, pathOf } from './mirror';
import { MISSING_PACKAGES, usesPackageOf, withoutMissing } from './packages';
import { asksForTypes, checkAlone, isFlow, isJavaScript, problemOf } from './problems';
import { dependentsIn, Project } from './project';

const MOST_LIVE_PROJECTS = 8;

/** The compiler's codes for a file in `extends` that is not found or cannot be read. */
const NO_BASE = new Set([5083, 6053]);

const LEFT_OUT = 'In no tsconfig, so only the syntax was checked';
const BASE_IS_MISSING = 'Only the syntax was checked, because a tsconfig extends a file that is missing';

/** How far to look for the files that a change may break: those that import it, or all that depend on it. */
export type Reach = 'near' | 'all';

export type Dependents = { files: Path[]; unsearched: Path[] };

export class Engine {
  readonly mirror: Mirror;
  readonly #configs: Configs;
  readonly #projects = new Map<string, Project>();
  readonly #alone = new Map<Path, { text: string; outcome: Outcome }>();

  constructor(disk: Disk) {
    this.mirror = new Mirror(disk);
    this.#configs = new Configs(this.mirror);
  }

  /** Checks files in order for about `ms`, and tells how many it took. */
  async check(paths: readonly Path[], ms: number): Promise<Outcome & { taken: number }> {
    const outcomes: Outcome[] = [];
    const end = performance.now() + ms;
    for (const path of paths) {
      outcomes.push(await (isTsConfig(path) ? this.#checkConfig(path) : this.#checkScript(path)));
      if (performance.now() > end) break;
    }
    return { ...joinOutcomes(outcomes), taken: outcomes.length };
  }

  /** The project's files that a change to `paths` may break, nearest first, and the projects that were not searched. */
  async dependents(paths: readonly Path[], reach: Reach): Promise<Dependents> {
    const configs = new Set<Config>();
    for (const path of paths) {
      const above = await this.#configs.above(path);
      const owner = isScript(path) ? await this.#ownerOf(path) : undefined;
      const mayImport = ({ options }: Config) => !isScript(path) || (isJavaScript(path) && options.allowJs);
      for (const config of owner ? [owner] : above.filter(mayImport)) configs.add(config);
    }
    if (reach === 'all' && configs.size) {
      const mains = (await this.#configs.sources()).filter(isMainConfig).map(fileNameOf);
      const others = await this.#configs.withReferences(mains);
      const usesThem = ({ fileName }: Config) =>
        paths.some((path) => usesPackageOf(this.mirror, fileName, fileNameOf(path)));
      for (const config of [...(await this.mirror.settle(() => others.filter(usesThem))), ...others])
        configs.add(config);
    }
    const changesRules = paths.some((path) => isTsConfig(path) || /(^|\/)package\.json$/.test(path));
    const projects = [...configs].filter(({ roots }) => roots.size);
    const found: string[][] = [];
    for (const config of projects.slice(0, MOST_LIVE_PROJECTS)) {
      const { program } = await this.#open(config);
      found.push(dependentsIn(program, paths.map(fileNameOf), reach === 'near' ? 1 : undefined));
      if (changesRules && reach === 'all') found.push(config.fileNames);
    }
    return {
      files: [...new Set(found.flat())].flatMap((one) => (isScript(one) && !isInPackage(one) && pathOf(one)) || []),
      unsearched: projects.slice(MOST_LIVE_PROJECTS).flatMap(({ fileName }) => pathOf(fileName) ?? []),
    };
  }

  async compile(how: Compilation): Promise<Compiled> {
    const all = await this.#configs.withReferences(how.configs);
    const chosen = all.filter(({ fileName }) => how.isBuild || how.configs.includes(fileName));
    if (!chosen.length) throw new Error(`${how.configs.join(', ')} cannot be read as a tsconfig.`);
    return compile(this.mirror, chosen, (config) => this.#open(config), how);
  }

  async fixes(path: Path, line: number): Promise<Fix[]> {
    const config = await this.#ownerOf(path);
    if (!config) return [];
    const { project } = await this.#open(config);
    const fileName = fileNameOf(path);
    const placed = project.diagnosticsOf(fileName).diagnostics.map((one) => ({ ...problemOf(path, one, false), one }));
    const format = formatOf(this.mirror.readFile(fileName) ?? '');
    const actions = await this.mirror.settle(() =>
      onLine(placed, line).flatMap(({ column, one: { start = 0, length = 0, code } }) =>
        project.service
          .getCodeFixesAtPosition(fileName, start, start + length, [code], format, {})
          .map((action) => ({ ...action, column })),
      ),
    );
    const isOurs = ({ fileName: changed }: TS.FileTextChanges) => pathOf(changed) && !isInPackage(changed);
    const usable = actions.filter(({ changes }) => changes.length && changes.every(isOurs));
    const importsFirst = usable.sort((a, b) => Number(b.fixName === 'import') - Number(a.fixName === 'import'));
    return importsFirst.map(({ description, column, changes }) => ({
      title: description,
      columns: [column],
      edits: changes.flatMap(editsOf),
    }));
  }

  /** The project that checks a script's types, if any does. */
  async #ownerOf(path: Path): Promise<Config | undefined> {
    const fileName = fileNameOf(path);
    const text = await this.mirror.settle(() => this.mirror.readFile(fileName));
    if (text === undefined) return undefined;
    const above = await this.#configs.above(path);
    const wantsTypes = (config?: Config) => !isJavaScript(path) || config?.options.checkJs || asksForTypes(text);
    if (!above.length) return wantsTypes() ? this.#configs.looseWith(fileName) : undefined;
    const listing = above.find(({ roots }) => roots.has(fileName));
    if (listing) return wantsTypes(listing) ? listing : undefined;
    for (const config of above.filter((one) => one.roots.size && wantsTypes(one))) {
      if ((await this.#open(config)).program.getSourceFile(fileName)) return config;
    }
    return undefined;
  }

  async #open(config: Config): Promise<{ project: Project; program: TS.Program }> {
    const project = this.#projects.get(config.fileName) ?? new Project(this.mirror, config);
    this.#projects.delete(config.fileName);
    this.#projects.set(config.fileName, project);
    for (const [fileName, oldest] of [...this.#projects].slice(0, -MOST_LIVE_PROJECTS)) {
      oldest.service.dispose();
      this.#projects.delete(fileName);
    }
    const references = config.fileName === LOOSE ? [] : await this.#configs.withReferences([config.fileName]);
    return { project, program: await project.build(config, references) };
  }

  async #checkScript(path: Path): Promise<Outcome> {
    const config = await this.#ownerOf(path);
    const text = this.mirror.readFile(fileNameOf(path));
    if (text === undefined || isFlow(path, text)) return noOutcome();
    if (config && !lacksBase(config)) {
      const { project } = await this.#open(config);
      const { syntax, diagnostics } = project.diagnosticsOf(fileNameOf(path));
      return this.#outcomeOf(path, diagnostics, config, syntax);
    }
    const known = this.#alone.get(path);
    const outcome = known?.text === text ? known.outcome : syntaxOutcome(path, checkAlone(path, text));
    this.#alone.set(path, { text, outcome });
    if (config) return { ...outcome, notes: [{ about: BASE_IS_MISSING, name: pathOf(config.fileName) ?? '' }] };
    return isJavaScript(path) && !asksForTypes(text)
      ? outcome
      : { ...outcome, notes: [{ about: LEFT_OUT, name: path }] };
  }

  /** A tsconfig that only serves as another's base is not a project, and its JSON syntax is checked elsewhere. */
  async #checkConfig(path: Path): Promise<Outcome> {
    const config = (await this.#configs.above(path)).find(({ fileName }) => fileName === fileNameOf(path));
    if (!config) return noOutcome();
    const program = lacksBase(config) ? undefined : (await this.#open(config)).program;
    const general = program ? [...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()] : [];
    return { ...(await this.#outcomeOf(path, [...config.errors, ...general], config, false)), checked: [] };
  }

  async #outcomeOf(path: Path, diagnostics: readonly TS.Diagnostic[], { options }: Config, syntax: boolean) {
    const { mirror } = this;
    const { kept, missing } = await mirror.settle(() => withoutMissing(mirror, fileNameOf(path), diagnostics, options));
    const notes = missing.map((name) => ({ about: MISSING_PACKAGES, name }));
    return { checked: [path], problems: kept.map((one) => problemOf(path, one, syntax)), notes };
  }
}

const lacksBase = ({ errors }: Config) => errors.some(({ code }) => NO_BASE.has(code));

const editsOf = ({ fileName, textChanges }: TS.FileTextChanges) =>
  textChanges.map(({ span, newText }) => ({
    path: pathOf(fileName) as Path,
    from: span.start,
    to: span.start + span.length,
    text: newText,
  }));

/** New code is indented like the file. */
function formatOf(text: string): TS.FormatCodeSettings {
  const indent = /^(\t| {2,})(?=[^\s*])/m.exec(text)?.[1] ?? '  ';
  const size = indent === '\t' ? 4 : indent.length;
  return {
    ...ts.getDefaultFormatCodeSettings('\n'),
    convertTabsToSpaces: indent !== '\t',
    indentSize: size,
    tabSize: size,
  };
}
