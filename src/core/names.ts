// The names that Chrome's folder API hides from listings and refuses to open.
import type { Reader } from './files';

const LONGEST_WRITABLE_BYTES = 248; // 255, less the ".crswap" of the temporary copy

const RULES: readonly [RegExp, string][] = [
  [/[\\:?*"<>|]/, 'it holds one of \\ : ? * " < > |'],
  [/[\p{Cc}\p{Cf}]/u, 'it holds a control or invisible character'],
  [/^\s|[\s.]$/, 'it starts with a space, or ends with a space or a dot'],
  [/^~|~$|^\.\./, 'it starts with ~ or .., or ends with ~'],
  [/\.(lnk|url|scf|\{[^.]*\})$/i, 'Windows treats its extension as a shortcut'],
  [
    /^(con|prn|aux|nul|clock\$|com[1-9]|lpt[1-9])(\.|$)|^(desktop\.ini|thumbs\.db|conin\$|conout\$)$/i,
    'Windows reserves it',
  ],
];

/** Why Chrome neither lists nor opens this name on any system, or undefined if it does on some. */
export const whyHidden = (name: string): string | undefined => RULES.find(([rule]) => rule.test(name))?.[1];

/** As `whyHidden`, with what is hidden only on this system, such as `.ini`, `.cfg` and `.dll` on Windows. */
export async function whyHiddenHere(name: string, { naming }: Reader): Promise<string | undefined> {
  const everywhere = whyHidden(name);
  if (everywhere || !(await naming?.refuses(name))) return everywhere;
  return 'it rates such files as dangerous on this system';
}

/** Why Chrome cannot write a file of this name, or undefined if it can. */
export const whyUnwritable = (name: string): string | undefined =>
  new TextEncoder().encode(name).length > LONGEST_WRITABLE_BYTES
    ? `it is longer than ${LONGEST_WRITABLE_BYTES} bytes`
    : whyHidden(name);
