// An Excel file's values: a heading for each sheet, then a line for each row, with tabs between its cells.
import readExcelFile from 'read-excel-file/universal';
import type { Bytes } from '../../core/bytes';

/** Excel stores a time of day or a duration as a date just after its day zero. */
const DAY_ZERO = Date.UTC(1899, 11, 30);
const FIRST_TRUE_DATE = Date.UTC(1900, 2, 1);

export async function textOf({ buffer }: Bytes): Promise<string> {
  const sheets = await readExcelFile(buffer);
  const lineOf = (row: unknown[]) => `${row.map(cellText).join('\t').trimEnd()}\n`;
  // A sheet that is one chart has no data, although the library's types say that each has.
  return sheets.map(({ sheet, data = [] }) => `[Sheet ${sheet}]\n${data.map(lineOf).join('')}`).join('');
}

export function cellText(value: unknown): string {
  if (value instanceof Date) return dateText(value);
  // Excel shows 15 digits, which hides the noise of binary fractions.
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  return String(value ?? '').replace(/\s*[\t\r\n]\s*/g, ' ');
}

function dateText(date: Date): string {
  // As a fraction of a day, 14:30 comes out as 14:29:59.999.
  const time = Math.round(date.getTime() / 1000) * 1000;
  const written = new Date(time).toISOString().replace('.000Z', '');
  if (time < DAY_ZERO || time >= FIRST_TRUE_DATE) return written.replace('T00:00:00', '');
  const hours = Math.floor((time - DAY_ZERO) / 3_600_000);
  return String(hours).padStart(2, '0') + written.slice(-':00:00'.length);
}
