// An Excel file's values: a heading for each sheet, then a line for each row, with tabs between its cells.
import readExcelFile from 'read-excel-file/universal';
import type { Bytes } from '../../core/bytes';

export async function textOf({ buffer }: Bytes): Promise<string> {
  const sheets = await readExcelFile(buffer);
  const lineOf = (row: unknown[]) => `${row.map(cellText).join('\t').trimEnd()}\n`;
  return sheets.map(({ sheet, data }) => `[Sheet ${sheet}]\n${data.map(lineOf).join('')}`).join('');
}

function cellText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.\d+Z$/, '');
  // Excel shows 15 digits, which hides the noise of binary fractions.
  if (typeof value === 'number') return String(Number(value.toPrecision(15)));
  return String(value ?? '').replace(/\s*[\t\r\n]\s*/g, ' ');
}
