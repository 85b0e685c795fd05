// The parts that have been chosen for showing, within a budget.
import { type Excerpt, textOf } from '../../core/direct/excerpt';
import type { Path } from '../../core/path';
import { linesIn, madeUnique, overlap, type Part, sizeOf } from './parts';

/** A longer line would be shortened on its way to the model, and then be written back short. */
const LONGEST_LINE = 1900;

export class Selection {
  #parts: Part[] = [];

  /** Sentences for the model, which follow the files. */
  readonly remarks = new Set<string>();

  /** `room` is in characters, and is never exceeded. */
  constructor(private readonly room: number) {}

  get parts(): readonly Part[] {
    return this.#parts;
  }

  get size(): number {
    return this.#parts.reduce((sum, part) => sum + sizeOf(part), 0);
  }

  has(path: Path): boolean {
    return this.#parts.some(({ source }) => source.path === path);
  }

  /** Joins the part to those that it touches. False if all would then take more than `within`. */
  add(given: Part, within = this.room): boolean {
    const part = madeUnique(given);
    const touching = this.#parts.filter((other) => overlap(part, other));
    const start = Math.min(part.start, ...touching.map((one) => one.start));
    const end = Math.max(part.end, ...touching.map((one) => one.end));
    const joined = { ...part, start, end };
    const growth = touching.reduce((rest, one) => rest - sizeOf(one), sizeOf(joined));
    if (growth > 0 && this.size + growth > Math.min(within, this.room)) return false;
    if (linesIn(joined).some((line) => line.length > LONGEST_LINE)) return false;
    const place = touching[0] ? this.#parts.indexOf(touching[0]) : this.#parts.length;
    this.#parts = this.#parts.filter((other) => !touching.includes(other)).toSpliced(place, 0, joined);
    return true;
  }

  /** Files in the order in which they were chosen, but those that are read only first; each from its top down. */
  excerpts(isReadOnly: (path: Path) => boolean): Excerpt[] {
    const files = new Set(this.#parts.map(({ source }) => source));
    const excerpts = [...files].flatMap((file) =>
      this.#parts
        .filter(({ source }) => source === file)
        .sort((a, b) => a.start - b.start)
        .map((part): Excerpt => {
          const { source, start, end } = part;
          const range = start > 0 || end < source.lines.length ? { from: start + 1, to: end } : undefined;
          return { path: source.path, text: textOf(linesIn(part)), range, readOnly: isReadOnly(source.path) };
        }),
    );
    return excerpts.sort((a, b) => Number(b.readOnly) - Number(a.readOnly));
  }
}
