// The encodings that the person has chosen for files which were guessed wrongly. They last between visits.
import type { Path } from '../core/path';
import { keptRecords } from './kept';

export async function loadEncodings(folderId: string) {
  const records = keptRecords<[Path, string]>({ id: folderId }, 'encodings');
  const chosen = new Map(await records.loadAll());
  return {
    of: (path: Path): string | undefined => chosen.get(path),
    choose(path: Path, encoding: string): Promise<void> {
      chosen.set(path, encoding);
      return records.save(path, [path, encoding]);
    },
  };
}

export type Encodings = Awaited<ReturnType<typeof loadEncodings>>;
