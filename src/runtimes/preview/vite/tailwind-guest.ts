// A Node script: reads a `TailwindJob` from its input, and prints what the installed Tailwind, 3 or 4, makes of it.
import { exports as exportsOf } from 'resolve.exports';
import type { TailwindJob, TailwindOutput } from './job';

type Require = { <Module>(id: string): Module; resolve: { (id: string): string; paths(id: string): string[] } };

declare const process: {
  cwd(): string;
  exitCode: number;
  getBuiltinModule(id: 'fs'): {
    readFileSync(file: string | 0, encoding: 'utf8'): string;
    existsSync(file: string): boolean;
  };
  getBuiltinModule(id: 'path'): { resolve(...parts: string[]): string; dirname(file: string): string };
  getBuiltinModule(id: 'module'): { createRequire(file: string): Require };
};

type Version4 = { compile(css: string, options: object): Promise<{ build(candidates: string[]): string }> };
type Version3 = (config: object) => unknown;
type PostCss = (plugins: unknown[]) => { process(css: string, options: object): Promise<{ css: string }> };

const { readFileSync, existsSync } = process.getBuiltinModule('fs');
const { resolve, dirname } = process.getBuiltinModule('path');
const requireIn = (folder: string) => process.getBuiltinModule('module').createRequire(`${folder}/index.js`);

const job: TailwindJob = JSON.parse(readFileSync(0, 'utf8'));
const sources: string[] = [];

function findSheet(id: string, base: string): string {
  const beside = [resolve(base, `${id}.css`), resolve(base, id)].find(
    (file) => file.endsWith('.css') && existsSync(file),
  );
  if (beside) return beside;
  const name = /^(@[^/]+\/)?[^/]*/.exec(id)?.[0] ?? id;
  const homes = requireIn(base)
    .resolve.paths(name)
    .map((folder) => `${folder}/${name}`);
  const home = id.startsWith('.') ? undefined : homes.find((folder) => existsSync(`${folder}/package.json`));
  if (!home) throw new Error(`Cannot find "${id}".`);
  const manifest = JSON.parse(readFileSync(`${home}/package.json`, 'utf8'));
  const [exported] = exportsOf(manifest, `.${id.slice(name.length)}`, { conditions: ['style'] }) ?? [];
  return resolve(home, exported ?? (id.slice(name.length + 1) || manifest.style || manifest.main));
}

async function importDefault(file: string): Promise<object> {
  sources.push(file);
  const module = await import(file);
  return module.default ?? module;
}

async function withVersion4({ compile }: Version4): Promise<string> {
  const compiler = await compile(job.css, {
    base: dirname(job.file),
    async loadStylesheet(id: string, base: string) {
      const path = findSheet(id, base);
      sources.push(path);
      return { path, base: dirname(path), content: readFileSync(path, 'utf8') };
    },
    async loadModule(id: string, base: string) {
      const path = requireIn(base).resolve(id);
      return { path, base: dirname(path), module: await importDefault(path) };
    },
  });
  return compiler.build(job.candidates);
}

async function withVersion3(tailwind: Version3, home: string): Promise<string> {
  // Tailwind's own loader lets a config use `require` beside `export default`.
  Object.assign(globalThis, { require: requireIn(process.cwd()) });
  const file = ['js', 'ts', 'cjs', 'mjs'].map((extension) => resolve(`tailwind.config.${extension}`)).find(existsSync);
  const config = { ...(file && (await importDefault(file))), content: [{ raw: job.candidates.join('\n') }] };
  const postcss = requireIn(home)<PostCss>('postcss');
  return (await postcss([tailwind(config)]).process(job.css, { from: job.file })).css;
}

try {
  const load = requireIn(dirname(job.file));
  const tailwind = load<Version3 | Version4>('tailwindcss');
  const home = dirname(load.resolve('tailwindcss'));
  const css = await ('compile' in tailwind ? withVersion4(tailwind) : withVersion3(tailwind, home));
  console.log(`\n${JSON.stringify({ css, sources } satisfies TailwindOutput)}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
