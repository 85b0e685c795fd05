// The values in a secret file, by which a copy of it is known in other files and in what commands print.
import { toBase64, utf8 } from '../core/bytes';

const SETTING = /^(?:export\s+)?["']?([^\s="']+?)["']?\s*(?:=|:\s|(?<=["']):)\s*(.*)$/;
const TELLING_NAME = /key|secret|token|pass|pw|auth|credential/i;
const FOLDER_VARIABLE = /^(OLD)?PWD$/;
/** What ordinary code holds as well: a word, a number, a server's bare address. */
const COMMONPLACE = /^(?:[a-z]{0,12}|[\d.]{0,15}|\w+:\/\/[\w.:-]+\/?)$/;

const SHORTEST_KEY = 6;
const SHORTEST_OTHER = 16;
const MOST_VALUES = 500;

export const namesSecret = (variable: string): boolean =>
  TELLING_NAME.test(variable) && !FOLDER_VARIABLE.test(variable);

export function valuesIn(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  const values = lines.filter((line) => !line.startsWith('-----')).flatMap(valuesInLine);
  return [...new Set(values)].slice(0, MOST_VALUES);
}

/** The lines that `base64` prints for a text, as far as they do not depend on what follows it. */
export function inBase64(text: string): string[] {
  const bytes = utf8(text);
  const encoded = toBase64(bytes.subarray(0, bytes.length - (bytes.length % 3)));
  return (encoded.match(/.{12,76}/g) ?? []).slice(0, MOST_VALUES);
}

function valuesInLine(line: string): string[] {
  const [, name = '', rest = ''] = SETTING.exec(line.replace(/^#\s*/, '')) ?? [];
  const value = /^(["'])(.*)\1/.exec(rest)?.[2] ?? rest.replace(/\s+#.*|,$/, '');
  // A line of base64 can end in "=" too, so only what has a value is a setting.
  if (!/[^=]/.test(value))
    return line.split(/\s+/).filter((word) => isTelling(word, SHORTEST_OTHER) && /\d/.test(word));
  if (!TELLING_NAME.test(name)) return isTelling(value, SHORTEST_OTHER) ? [value] : [];
  if (isTelling(value, SHORTEST_KEY)) return [value];
  return /^(true|false|\d{0,5})$/.test(value) ? [] : [...new Set([line.replace(/^export\s+/, ''), `${name}=${value}`])];
}

const isTelling = (value: string, shortest: number) => value.length >= shortest && !COMMONPLACE.test(value);
