// Tasks in the web shop. No request names a file.
import assert from 'node:assert/strict';
import { replacing } from '../shapes.js';
import { SHOP } from './shop.js';

const task = (name, prompt, check, files = SHOP) => ({ name: `shop-${name}`, prompt, check, files });

const broken = (path, right, wrong) => ({ ...SHOP, [path]: SHOP[path].replace(right, wrong) });

const order = { lines: [{ cents: 1000, quantity: 3 }] };

export const SHOP_TASKS = [
  replacing(
    task('lock-out-sooner', 'Accounts should be locked after 3 failed login attempts, not 5.', async ({ load }) => {
      const { isLockedOut } = await load('src/auth/lockout.js');
      assert.deepEqual([isLockedOut({ failedLogins: 2 }), isLockedOut({ failedLogins: 3 })], [false, true]);
    }),
    ['src/config.js', 'Attempts: 5', 'Attempts: 3'],
  ),
  replacing(
    task(
      'fix-behind-a-test',
      'The tests are failing. Find the bug and fix it.',
      async ({ load }) => assert.equal((await load('src/checkout/total.js')).orderTotal(order), 3450),
      broken('src/checkout/subtotal.js', 'line.cents * line.quantity', 'line.cents + line.quantity'),
    ),
    ['src/checkout/subtotal.js', 'cents + line', 'cents * line'],
  ),
  replacing(
    task(
      'reword-a-mail',
      'Change the subject of the mail that new customers get from "Welcome aboard" to "Glad you are here".',
      async ({ load }) => {
        const { subject, body } = (await load('src/mail/welcome.js')).welcomeMail('Ada');
        assert.deepEqual([subject, body], ['Glad you are here', 'Hello Ada, thank you for joining us.']);
      },
    ),
    ['src/mail/welcome.js', 'Welcome aboard', 'Glad you are here'],
  ),
  replacing(
    task('rename-in-three-files', 'Rename fmtMoney to formatMoney.', async ({ load }) => {
      const [money, revenue, receipt] = await Promise.all(
        ['text/money', 'reports/revenue', 'mail/receipt'].map((name) => load(`src/${name}.js`)),
      );
      assert.deepEqual(
        [Object.keys(money), revenue.revenueLine('Mon', 150), receipt.receiptMail(order).body],
        [['formatMoney'], 'Mon: 1.50 EUR', 'You paid 34.50 EUR.'],
      );
    }),
    ...['text/money', 'reports/revenue', 'mail/receipt'].map((name) => [`src/${name}.js`, 'fmtMoney', 'formatMoney']),
  ),
  replacing(
    task(
      'average-of-none',
      'The average rating is NaN for a product with no reviews. It should be 0.',
      async ({ load }) => {
        const { averageStars } = await load('src/reports/ratings.js');
        assert.deepEqual([averageStars([]), averageStars([{ stars: 2 }, { stars: 5 }])], [0, 3.5]);
      },
    ),
    ['src/reports/ratings.js', 'return stars /', 'return reviews.length && stars /'],
  ),
  replacing(
    task('two-limits', 'Show 50 rows on a page, and allow 300 requests a minute.', async ({ load }) => {
      const [{ paginate }, { limit }] = await Promise.all([load('src/http/paging.js'), load('src/http/rate-limit.js')]);
      assert.deepEqual([paginate(Array(70).fill(0)).length, limit(300), limit(301).status], [50, undefined, 429]);
    }),
    ['src/http/paging.js', '= 20', '= 50'],
    ['src/http/rate-limit.js', '= 120', '= 300'],
  ),
  replacing(
    task('refuse-overselling', 'Reserving more stock than is available should throw an error.', async ({ load }) => {
      const { reserve, release } = await load('src/inventory/stock.js');
      assert.throws(() => reserve({ available: 2 }, 3));
      assert.deepEqual(
        [reserve({ available: 2 }, 2), release({ available: 0 }, 1)],
        [{ available: 0 }, { available: 1 }],
      );
    }),
    [
      'src/inventory/stock.js',
      'reserve(item, quantity) {\n',
      "$&  if (quantity > item.available) throw new Error('Sold out');\n",
    ],
  ),
  replacing(
    task(
      'code-and-its-test',
      'Slugs should join words with an underscore instead of a hyphen. Update the test too.',
      async ({ load, text }) => {
        assert.equal((await load('src/text/slug.js')).toSlug(' Black  Tea '), 'black_tea');
        assert.match(text('test/slug.test.js'), /green_tea/);
      },
    ),
    ['src/text/slug.js', "'-'", "'_'"],
    ['test/slug.test.js', 'green-tea', 'green_tea'],
  ),
  {
    ...task('ask-a-rate', 'What VAT rate do we charge in NL? Answer in digits.', ({ answer }) =>
      assert.match(answer, /\b21\b/),
    ),
    answer: '21%',
  },
];
