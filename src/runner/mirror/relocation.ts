// Where a mirror cannot be shown at the folder's own path, whatever names that path would lead out of the Draft.
import type { Path } from '../../core/path';
import { isInside } from '../places';

/** A virtual environment's scripts, and the records of an editable install. */
const NAMES_THE_FOLDER =
  /(^|\/)(\.?venv|env)\/bin\/(?!python|ruff$|uvx?$)[^/]+$|\/site-packages\/(__editable__[^/]*\.py|[^/]+\.(pth|egg-link))$/;

export function relocation(folder: string, shownAt: string) {
  // Files are rewritten as Latin-1, which keeps every other byte.
  const [from = '', to = ''] = [folder, shownAt].map((place) => Buffer.from(place).toString('latin1'));
  const rewrite = (text: string) => (text.includes('\0') ? text : text.split(from).join(to));
  return {
    rewriterFor: (file: Path) => (folder !== shownAt && NAMES_THE_FOLDER.test(file) ? rewrite : undefined),
    retarget: (link: string) => (isInside(link, folder) ? shownAt + link.slice(folder.length) : link),
  };
}
