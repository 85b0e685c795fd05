// Finds the style sheets that need Tailwind, and keeps what it made of them for as long as that holds.
import { messageOf } from '../../../core/failure';
import { MOUNT, type Path, parsePath } from '../../../core/path';
import type { PageFault } from '../../../core/preview';
import type { BuildHost } from './job';

type Compiled = { source: string; candidates: Set<string>; stamps: [Path, string][]; css: string };

const NEEDS_TAILWIND =
  /@import\s+(url\()?["']tailwindcss|@(tailwind|apply|reference|theme|utility|plugin|screen|variant)\b|[\s:(,](theme|screen)\(/;
/** A run of characters that a class name can hold, with or without arbitrary values in brackets. */
const CANDIDATES = [/(?:[^\s"'`<>={};,[\]]|\[(?:[^\s[\]]|\[[^\s[\]]{0,200}\]){0,200}\])+/g, /[^\s"'`<>={};,[\]]+/g];
const KEPT_VERSIONS = 2;

export class SheetFault extends Error {
  readonly fault: PageFault;

  /** Tailwind names what it does not know in backquotes, and version 4 gives no line. */
  constructor(path: Path, source: string, reason: string) {
    super(reason);
    const unknown = /`([^`]+)`/.exec(reason)?.[1];
    const at = unknown ? source.split('\n').findIndex((line) => line.includes(unknown)) : -1;
    this.fault = { text: `Tailwind failed: ${reason}`, path, line: at < 0 ? undefined : at + 1 };
  }
}

/** Newest first. A review builds two versions in turn. */
const compiled = new Map<Path, Compiled[]>();

function candidatesIn(texts: string[]): Set<string> {
  const words = texts.flatMap((text) => CANDIDATES.flatMap((pattern) => text.match(pattern) ?? []));
  return new Set(words.map((word) => word.replace(/:$/, '')).filter((word) => word.length < 300 && /[a-z]/.test(word)));
}

/** For one build. */
export function tailwindSheets(host: BuildHost) {
  const sources = new Map<Path, string>();

  async function holds(version: Compiled, source: string, candidates: Set<string>): Promise<boolean> {
    if (version.source !== source || !candidates.isSubsetOf(version.candidates)) return false;
    const isSame = await Promise.all(version.stamps.map(async ([path, stamp]) => (await host.stamp(path)) === stamp));
    return !isSame.includes(false);
  }

  async function compile(path: Path, source: string, candidates: Set<string>): Promise<Compiled> {
    const output = await host
      .tailwind({ file: `${MOUNT}/${path}`, css: source, candidates: [...candidates] })
      .catch((error) => {
        throw new SheetFault(path, source, messageOf(error));
      });
    const stamped = output.sources
      .map(parsePath)
      .map(async (one): Promise<[Path, string]> => [one, await host.stamp(one)]);
    return { source, candidates, stamps: await Promise.all(stamped), css: output.css };
  }

  async function updateSheet(path: Path, source: string, candidates: Set<string>): Promise<boolean> {
    const versions = compiled.get(path) ?? [];
    const holding = await Promise.all(versions.map((version) => holds(version, source, candidates)));
    const wanted = versions[holding.indexOf(true)] ?? (await compile(path, source, candidates));
    compiled.set(path, [wanted, ...versions.filter((version) => version !== wanted)].slice(0, KEPT_VERSIONS));
    return wanted.css !== versions[0]?.css;
  }

  return {
    /** The latest output for a sheet that needs Tailwind, which `update` then checks. */
    stylesOf(path: Path, css: string): string {
      if (!NEEDS_TAILWIND.test(css.replace(/\/\*.*?(\*\/|$)/gs, ''))) return css;
      sources.set(path, css);
      return compiled.get(path)?.[0]?.css ?? '';
    },

    /** `texts` hold the class names. Resolves to whether `stylesOf` now gives something else. */
    async update(texts: string[]): Promise<boolean> {
      if (!sources.size) return false;
      const candidates = candidatesIn(texts);
      const changed = await Promise.all(Array.from(sources, ([path, source]) => updateSheet(path, source, candidates)));
      return changed.includes(true);
    },
  };
}
