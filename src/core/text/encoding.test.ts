import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, decodeAs } from './encoding';
import { ENCODING_NAMES } from './encoding-names';

const bytes = (...parts) => new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part))));
const saved = (text, encoding) => decodeAs(bytes(), encoding).encode(text);
const ENCODINGS = ['utf-16le', 'utf-16be', ...Object.keys(ENCODING_NAMES)];

test('decoding and then encoding gives back any bytes, in any encoding', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 300, size: 'max' }), fc.constantFrom(...ENCODINGS), (given, encoding) => {
      const file = decodeAs(given, encoding);
      expect(Buffer.from(file.encode(file.text)).equals(given)).toBe(true);
    }),
    { numRuns: 1000 },
  );
});

test('whatever is taken for text is given back byte for byte', () => {
  const mark = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff], [0xff, 0xfe, 0, 0]);
  const piece = fc.oneof(fc.string({ unit: 'grapheme' }), fc.array(fc.integer({ min: 9, max: 255 })));
  fc.assert(
    fc.property(mark, fc.array(piece), (start, pieces) => {
      const given = bytes(start, ...pieces);
      const file = decode(given);
      fc.pre(file !== null);
      expect(file.encode(file.text)).toEqual(given);
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['windows-1252', 'café'],
  ['windows-1252', 'café crème'],
  ['windows-1252', 'Größe ändern'],
  ['windows-1252', '“Price” – 5 €'],
  ['windows-1252', '© 2020'],
  ['windows-1252', 'não é válido, ação'],
  ['windows-1250', 'Nie można otworzyć pliku, ponieważ użytkownik nie ma uprawnień. Sprawdź ścieżkę'],
  ['windows-1250', 'Soubor nelze otevřít, protože uživatel nemá oprávnění. Zkuste to při dalším spuštění'],
  ['windows-1251', 'Привет, мир'],
  ['koi8-r', 'Проверка настроек сервера'],
  ['windows-1253', 'Καλημέρα κόσμε'],
  ['windows-1254', 'Dosya açılamıyor çünkü kullanıcının yetkisi yok. Kullanıcı adı geçersiz, şifre yanlış'],
  ['shift_jis', '日本語の表示'],
  ['euc-jp', '設定を読み込む'],
  ['gbk', '读取用户的设置'],
  ['big5', '讀取使用者的設定'],
  ['euc-kr', '설정을 읽습니다'],
  ['utf-16le', 'Zoë'],
  ['utf-16be', '日本語の表示、日本語の表示、日本語の表示、日本語の表示'],
])('a comment in %s is read as it was written: %s', (encoding, words) => {
  const text = `// ${words}\nint n = 1;\n`;
  expect(decode(saved(text, encoding))).toMatchObject({ text, bom: false });
});

test('the tables agree with the standards', () => {
  expect([...saved('€é', 'windows-1252')]).toEqual([0x80, 0xe9]);
  expect([...saved('表纊', 'shift_jis')]).toEqual([0x95, 0x5c, 0xfa, 0x5c]);
  expect([...saved('中', 'gbk'), ...saved('中', 'big5')]).toEqual([0xd6, 0xd0, 0xa4, 0xa4]);
});

test('UTF-8 with a stray byte is still UTF-8', () => {
  expect(decode(bytes('日本 ', [0xe9])).encoding).toBe('utf-8');
  const file = decode(bytes('naïve ', [0xff], ' text\n'));
  expect(file.encoding).toBe('utf-8');
  expect(file.encode(file.text.replace('text', '🙂'))).toEqual(bytes('naïve ', [0xff], ' 🙂\n'));
});

test('lines of text with a rare NUL are text', () => {
  const text = `name\0\n${'a line of text\n'.repeat(4)}`;
  expect(decode(bytes(text))).toMatchObject({ text, encoding: 'utf-8' });
});

test('a character that the encoding lacks is refused by name', () => {
  expect(() => saved('a 🙂', 'windows-1252')).toThrow(/windows-1252.*🙂.*U\+1F642/);
  expect(() => saved('\ud83d', 'utf-8')).toThrow(/half of a character/);
});

test('a hint settles what the bytes leave open, and no more', () => {
  expect(decode(bytes('plain'), 'windows-1251').encoding).toBe('windows-1251');
  expect(decode(bytes('caf', [0xe9]), 'windows-1251').text).toBe('cafй');
  expect(decode(bytes('café'), 'windows-1251').encoding).toBe('utf-8');
});

test("the person's choice wins over any guess, but not over bytes that are plainly Unicode", () => {
  const damaged = bytes('日本 ', [0xe9]);
  expect(decode(damaged, 'utf-8', 'windows-1251').encoding).toBe('windows-1251');
  expect(decode(bytes('caf', [0xe9]), 'windows-1252', 'utf-8').encoding).toBe('utf-8');
  expect(decode(bytes('café'), undefined, 'windows-1251').text).toBe('café');
});

test.each([
  ['a PNG', bytes([0x89], 'PNG\r\n', [0x1a, 0x0a, 0, 0, 0, 0x0d], 'IHDR')],
  ['a few bytes', bytes([0, 255, 1, 254])],
  ['words between NULs', bytes('abc\0def\n')],
  ['noise without a NUL', bytes(Array.from({ length: 200 }, (_, at) => ((at * 37) % 255) + 1))],
  ['a PDF', bytes('%PDF-1.4\n%', [0xe2, 0xe3, 0xcf, 0xd3], '\n1 0 obj\n')],
])('%s is binary', (_, given) => expect(decode(given)).toBeNull());

test.each([
  ['# -*- coding: latin-1 -*-\n', [0xe9]],
  ['<?xml version="1.0" encoding="ISO-8859-1"?>\n', [0xe9]],
  ['<?xml version="1.0" encoding="UTF-8"?>\n', 'é'],
  ['send("charset=iso-8859-1");\n', 'é'],
])('the first accent in an ASCII file follows what the file declares: %j', (head, accent) => {
  expect(decode(bytes(head)).encode(`${head}é`)).toEqual(bytes(head, accent));
});
