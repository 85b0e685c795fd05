// A web shop's back end of some 60 files, with tests. Its records all have the same four layers, as many projects' do.
import { manifest } from '../shapes.js';

const RECORDS = ['customer', 'product', 'order', 'review', 'supplier', 'warehouse', 'coupon', 'refund', 'address'];

function layersOf(record) {
  const type = record[0].toUpperCase() + record.slice(1);
  const many = record.endsWith('s') ? `${record}es` : `${record}s`;
  return {
    [`src/models/${record}.js`]: `export function new${type}(fields) {
  return { kind: '${record}', createdAt: Date.now(), ...fields };
}
`,
    [`src/stores/${record}-store.js`]: `import { createTable } from '../db/table.js';

export const ${many} = createTable('${many}');
`,
    [`src/routes/${many}.js`]: `import { notFound } from '../http/errors.js';
import { paginate } from '../http/paging.js';
import { new${type} } from '../models/${record}.js';
import { ${many} } from '../stores/${record}-store.js';

export const list = ({ query }) => paginate(${many}.all(), query.page);

export const show = ({ params }) => ${many}.get(params.id) ?? notFound('${record}');

export const create = ({ body }) => ${many}.insert(new${type}(body));
`,
    [`docs/api/${many}.md`]: `# ${type}\n\n\`GET /${many}\` lists them a page at a time, \`GET /${many}/ID\` shows one, and \`POST /${many}\` makes one.\n`,
  };
}

const testFile = (from, name, ...assertions) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${name} } from '../src/${from}';

test('${name}', () => {
${assertions.map((line) => `  assert.${line};\n`).join('')}});
`;

export const SHOP = {
  ...manifest,
  ...Object.assign({}, ...RECORDS.map(layersOf)),
  'README.md':
    '# Shop\n\nThe back end of a web shop: catalogue, checkout, accounts and mail. Run `npm test` before you push.\n',
  'src/config.js': `export const config = {
  currency: 'EUR',
  sessionMinutes: 30,
  maxLoginAttempts: 5,
  supportEmail: 'help@shop.example',
};
`,
  'src/db/table.js': `export function createTable(name) {
  const rows = new Map();
  return {
    name,
    all: () => [...rows.values()],
    get: (id) => rows.get(Number(id)),
    insert(row) {
      const stored = { ...row, id: rows.size + 1 };
      rows.set(stored.id, stored);
      return stored;
    },
  };
}
`,
  'src/http/errors.js': `export const notFound = (what) => ({ status: 404, message: 'No such ' + what });

export const forbidden = () => ({ status: 403, message: 'You may not do that' });

export const tooManyRequests = () => ({ status: 429, message: 'Slow down' });
`,
  'src/http/paging.js': `const PAGE_SIZE = 20;

/** Pages count from 1. */
export function paginate(rows, page = 1) {
  const start = (page - 1) * PAGE_SIZE;
  return rows.slice(start, start + PAGE_SIZE);
}
`,
  'src/http/rate-limit.js': `import { tooManyRequests } from './errors.js';

const PER_MINUTE = 120;

export const limit = (count) => (count > PER_MINUTE ? tooManyRequests() : undefined);
`,
  'src/auth/password.js': `export function passwordProblem(password) {
  if (password.length < 8) return 'too short';
  if (password === password.toLowerCase()) return 'needs a capital letter';
  return null;
}
`,
  'src/auth/lockout.js': `import { config } from '../config.js';

export const isLockedOut = (account) => account.failedLogins >= config.maxLoginAttempts;
`,
  'src/auth/session.js': `import { config } from '../config.js';

export const isExpired = (session, now) => now - session.startedAt > config.sessionMinutes * 60_000;
`,
  'src/checkout/subtotal.js': `export function subtotal(lines) {
  return lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
}
`,
  'src/checkout/discount.js': `export function applyDiscount(cents, percent) {
  return Math.round(cents - (cents * percent) / 100);
}
`,
  'src/checkout/delivery.js': `const FREE_FROM_CENTS = 5000;

export function deliveryCost(cents, express = false) {
  if (express) return 1200;
  return cents >= FREE_FROM_CENTS ? 0 : 450;
}
`,
  'src/checkout/vat.js': `const RATES = { DE: 19, FR: 20, NL: 21 };

export const vatFor = (cents, country) => Math.round((cents * (RATES[country] ?? 0)) / 100);
`,
  'src/checkout/total.js': `import { deliveryCost } from './delivery.js';
import { applyDiscount } from './discount.js';
import { subtotal } from './subtotal.js';

export function orderTotal(order) {
  const goods = applyDiscount(subtotal(order.lines), order.percentOff ?? 0);
  return goods + deliveryCost(goods, order.express);
}
`,
  'src/inventory/stock.js': `export function reserve(item, quantity) {
  return { ...item, available: item.available - quantity };
}

export function release(item, quantity) {
  return { ...item, available: item.available + quantity };
}
`,
  'src/mail/welcome.js': `export const welcomeMail = (name) => ({
  subject: 'Welcome aboard',
  body: 'Hello ' + name + ', thank you for joining us.',
});
`,
  'src/mail/receipt.js': `import { orderTotal } from '../checkout/total.js';
import { fmtMoney } from '../text/money.js';

export const receiptMail = (order) => ({
  subject: 'Your receipt',
  body: 'You paid ' + fmtMoney(orderTotal(order)) + '.',
});
`,
  'src/reports/revenue.js': `import { fmtMoney } from '../text/money.js';

export const revenueLine = (day, cents) => day + ': ' + fmtMoney(cents);
`,
  'src/reports/ratings.js': `export function averageStars(reviews) {
  const stars = reviews.reduce((sum, review) => sum + review.stars, 0);
  return stars / reviews.length;
}
`,
  'src/text/money.js': `export const fmtMoney = (cents) => (cents / 100).toFixed(2) + ' EUR';\n`,
  'src/text/slug.js': `export const toSlug = (title) => title.trim().toLowerCase().replace(/\\s+/g, '-');\n`,
  'test/total.test.js': testFile(
    'checkout/total.js',
    'orderTotal',
    'equal(orderTotal({ lines: [{ cents: 1000, quantity: 2 }] }), 2450)',
    'equal(orderTotal({ lines: [{ cents: 20000, quantity: 1 }], percentOff: 10 }), 18000)',
  ),
  'test/paging.test.js': testFile('http/paging.js', 'paginate', 'deepEqual(paginate([1, 2, 3], 1), [1, 2, 3])'),
  'test/password.test.js': testFile('auth/password.js', 'passwordProblem', "equal(passwordProblem('Ab'), 'too short')"),
  'test/slug.test.js': testFile('text/slug.js', 'toSlug', "equal(toSlug(' Green Tea '), 'green-tea')"),
};
