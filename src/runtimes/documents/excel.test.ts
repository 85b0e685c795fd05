import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { cellText, textOf } from './excel';

test.each([
  ['2024-03-01T00:00:00.000Z', '2024-03-01'],
  ['2024-03-01T14:29:59.999Z', '2024-03-01T14:30:00'],
  ['1899-12-30T09:15:00.000Z', '09:15:00'],
  ['1899-12-31T12:00:00.000Z', '36:00:00'],
])('a cell that is read as %s is shown as %s', (read, shown) => {
  expect(cellText(new Date(read))).toBe(shown);
});

test('a sheet that is one chart does not make its workbook unreadable', async () => {
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const workbook = zipSync({
    'xl/_rels/workbook.xml.rels': strToU8(`<Relationships>
      <Relationship Id="a" Type="${type}/worksheet" Target="a.xml"/>
      <Relationship Id="b" Type="${type}/chartsheet" Target="b.xml"/></Relationships>`),
    'xl/workbook.xml': strToU8(`<workbook xmlns:r="${type}"><sheets>
      <sheet name="Sums" sheetId="1" r:id="a"/><sheet name="Chart" sheetId="2" r:id="b"/></sheets></workbook>`),
    'xl/a.xml': strToU8('<worksheet><sheetData><row r="1"><c r="A1"><v>7</v></c></row></sheetData></worksheet>'),
  });
  expect(await textOf(new Uint8Array(workbook))).toBe('[Sheet Sums]\n7\n[Sheet Chart]\n');
});
