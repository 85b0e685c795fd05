// The encoding that a file names at its top, as XML, HTML, CSS, Python and Ruby do.

const DECLARATIONS = [
  /^<\?xml[^>]*\sencoding=["']([\w-]+)/,
  /^\s*<(?:!doctype|html|head|meta)[\s\S]*?\bcharset=["']?([\w-]+)/i,
  /^@charset "([\w-]+)"/,
  /^(?:#.*\r?\n)?#.*?coding[:=][ \t]*([\w-]+)/,
];

const OTHER_NAMES = new Map(
  Object.entries({ cp932: 'shift_jis', cp936: 'gbk', gb18030: 'gbk', cp949: 'euc-kr', cp950: 'big5' }),
);

/** Undefined if it names none, or Unicode, ASCII or an encoding with escape sequences. */
export function declaredCodePage(text: string): string | undefined {
  const head = text.slice(0, 1024);
  const name = DECLARATIONS.map((pattern) => pattern.exec(head)?.[1]).find(Boolean);
  return name && codePageNamed(name);
}

/** As `TextDecoder` names it. Undefined for what is no code page. */
export function codePageNamed(name: string): string | undefined {
  const label = name.toLowerCase();
  if (/utf|ascii|ucs|unicode|2022/.test(label)) return undefined;
  try {
    const spelled = label.replace(/^latin[-_]/, 'latin').replace(/^(euc|koi8|iso8859)_/, '$1-');
    return new TextDecoder(OTHER_NAMES.get(label) ?? spelled).encoding;
  } catch {
    return undefined;
  }
}
