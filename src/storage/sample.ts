// The browser's private file system: a sample project to try Lathe on, and erasing all that is there.

const FILES: Record<string, string> = {
  'README.md': `# Corner shop

A tiny cart to try Lathe on. It lives in the browser's own storage, not on your disk.

One test fails. Ask Lathe to run the tests and fix it.

The Preview panel shows index.html. Ask for a footer or another colour, and see it before you approve it.
`,
  'package.json': `{
  "name": "corner-shop",
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  'cart.js': `const BULK_DISCOUNT = 0.1;

/** Prices are in cents. Ten or more of one item earn the bulk discount. */
export function lineTotal({ price, quantity }) {
  const discount = quantity > 10 ? BULK_DISCOUNT : 0;
  return Math.round(price * quantity * (1 - discount));
}

export function total(lines) {
  return lines.reduce((sum, line) => sum + lineTotal(line), 0);
}
`,
  'index.html': `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Corner shop</title>
    <link rel="stylesheet" href="shop.css">
  </head>
  <body>
    <header>
      <h1>Corner shop</h1>
      <p>Buy ten of anything and save 10%.</p>
    </header>
    <ul id="shelf"></ul>
    <p class="total">Total <output>$0.00</output></p>
    <script type="module" src="shop.js"></script>
  </body>
</html>
`,
  'shop.css': `body {
  max-width: 32rem;
  margin: 0 auto;
  padding: 1.5rem;
  background: #fbf8f2;
  color: #2b2620;
  font: 16px / 1.5 system-ui, sans-serif;
}

h1 {
  margin: 0;
}

#shelf {
  display: grid;
  gap: 0.5rem;
  padding: 0;
}

#shelf li {
  display: flex;
  align-items: center;
  gap: 1rem;
  padding: 0.75rem 1rem;
  border-radius: 0.5rem;
  background: white;
  box-shadow: 0 1px 3px #0002;
}

#shelf strong {
  flex: 1;
}

button {
  padding: 0.3rem 0.9rem;
  border: 1px solid #b9b0a2;
  border-radius: 0.4rem;
  background: none;
  font: inherit;
}

.total {
  font-size: 1.25rem;
  text-align: right;
}
`,
  'shop.js': `import { total } from './cart.js';

const lines = [
  { name: 'Apples', price: 45, quantity: 0 },
  { name: 'Bread', price: 250, quantity: 0 },
  { name: 'Coffee', price: 780, quantity: 0 },
];

const money = (cents) => \`$\${(cents / 100).toFixed(2)}\`;

for (const line of lines) {
  const item = document.createElement('li');
  item.innerHTML = \`<strong>\${line.name}</strong> <span>0 × \${money(line.price)}</span>
    <button aria-label="Add \${line.name}">Add</button>\`;
  item.querySelector('button').addEventListener('click', () => {
    line.quantity++;
    item.querySelector('span').textContent = \`\${line.quantity} × \${money(line.price)}\`;
    document.querySelector('output').value = money(total(lines));
  });
  document.querySelector('#shelf').append(item);
}
`,
  'cart.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { lineTotal, total } from './cart.js';

test('the total is the sum of the lines', () => {
  assert.equal(total([{ price: 250, quantity: 2 }, { price: 100, quantity: 1 }]), 600);
});

test('ten of one item earn the discount', () => {
  assert.equal(lineTotal({ price: 100, quantity: 10 }), 900);
});
`,
};

/** Filled if it is empty; otherwise as the person left it. */
export async function sampleFolder(): Promise<FileSystemDirectoryHandle> {
  const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('corner-shop', { create: true });
  if (!(await folder.keys().next()).done) return folder;
  for (const [name, text] of Object.entries(FILES)) {
    const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
    await stream.write(text);
    await stream.close();
  }
  return folder;
}

export async function eraseOwnFiles(): Promise<void> {
  const root = await navigator.storage.getDirectory();
  for (const name of await Array.fromAsync(root.keys())) await root.removeEntry(name, { recursive: true });
}
