// An overlay that takes each path in the spelling that it already has, so that no file gets a twin that looks the same.
import type { Bytes } from '../core/bytes';
import type { Listed, Stat } from '../core/files';
import { childOf, type Path, parentOf, ROOT } from '../core/path';
import { Overlay } from './overlay';
import { hasOtherForm, ListedSpellings } from './spellings';

export class RespellingOverlay extends Overlay {
  readonly #listed = new ListedSpellings(this.base);

  override async stat(path: Path): Promise<Stat | null> {
    return super.stat(await this.spellForReading(path));
  }

  override async list(folder: Path): Promise<Listed[]> {
    return super.list(await this.spellForReading(folder));
  }

  override async open(path: Path): Promise<File> {
    return super.open(await this.spellForReading(path));
  }

  override async read(path: Path): Promise<Bytes> {
    return super.read(await this.spellForReading(path));
  }

  protected override statBelow(path: Path): Promise<Stat | null> {
    return super.statBelow(path, this.#listed);
  }

  /** A disk that ignores case finds a file by itself, which saves listing the folders above it. */
  protected async spellForReading(path: Path): Promise<Path> {
    return hasOtherForm(path) || this.coversTwinOf(path) ? this.spell(path) : path;
  }

  /** An exact name wins. Else one in another Unicode form does, or in another case where the disk ignores case. */
  protected async spell(path: Path): Promise<Path> {
    const foldsCase = (await this.naming?.foldsCase()) ?? false;
    if (!path || !(foldsCase || hasOtherForm(path))) return path;
    let spelled = ROOT;
    for (const name of path.split('/')) {
      const given = childOf(spelled, name);
      spelled = foldsCase || hasOtherForm(name) ? await this.#spellName(given, foldsCase) : given;
    }
    return spelled;
  }

  /** The folders above `given` are in their own spelling already. */
  async #spellName(given: Path, foldsCase: boolean): Promise<Path> {
    const alike = [...this.twins.spellingsOf(given), ...(await this.#listed.like(given))].filter(
      (path) => parentOf(path) === parentOf(given) && (foldsCase || path.normalize() === given.normalize()),
    );
    if (alike.every((path) => path === given)) return given;
    for (const path of alike.includes(given) ? [given, ...alike] : alike) if (await super.stat(path)) return path;
    return given;
  }
}
