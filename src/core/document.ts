// Documents are binary files whose text can be read, but not changed.
import { extensionOf, type Path } from './path';

export type DocumentKind = 'PDF' | 'Word' | 'Excel';

const KINDS = new Map<string, DocumentKind>([
  ['pdf', 'PDF'],
  ...['docx', 'docm', 'doc'].map((extension) => [extension, 'Word'] as const),
  ...['xlsx', 'xlsm', 'xls'].map((extension) => [extension, 'Excel'] as const),
]);

/** By its name. Ask only once the file is known to be binary, since plain text goes by these names too. */
export const documentKindOf = (name: string): DocumentKind | undefined => KINDS.get(extensionOf(name as Path));
