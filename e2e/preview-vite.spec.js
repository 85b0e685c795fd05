// The live preview of projects that are laid out for Vite.
import { expect, test, write } from './support/app.js';
import { differenceOf, pageIn, shownFrame, use, view } from './support/preview.js';
import { install, scaffold, serveWithVite } from './support/vite-project.js';

test('the templates of create-vite look as they do under Vite', async ({ person, stage }, info) => {
  const templates = ['react-ts', 'vanilla-ts'];
  for (const template of templates) scaffold(`${person.dir}/${template}`, template);
  await person.page.setViewportSize({ width: 2100, height: 1000 });
  await person.open();
  const panel = await person.openPanel('Preview');
  await person.click('Desktop width');
  const real = await stage.context.newPage();

  for (const template of templates) {
    await panel.getByRole('combobox', { name: 'Address' }).fill(template);
    await person.page.keyboard.press('Enter');
    const vite = await serveWithVite(`${person.dir}/${template}`);
    await real.goto(vite.url);
    await pageIn(panel)
      .getByText(await real.locator('code').first().textContent(), { exact: true })
      .waitFor();
    const { width, height } = await shownFrame(panel).boundingBox();
    await real.setViewportSize({ width, height });
    const difference = async () => {
      const ours = await shownFrame(panel).screenshot({ path: info.outputPath(`${template}-lathe.png`) });
      const theirs = await real.screenshot({ path: info.outputPath(`${template}-vite.png`) });
      return differenceOf(person.page, ours, theirs);
    };
    await expect.poll(difference).toBeLessThan(0.0002);
    await vite.close();
  }
});

test('aliases, CSS modules, assets, globs, routes and Tailwind work, and faults name their line', async ({
  person,
}) => {
  install(person.dir, ['react', 'react-dom', 'scheduler', 'tailwindcss']);
  const app = (last) => `import { useState } from 'react';
    import styles from '@/app.module.css';
    import note from '~data/note.txt?raw';
    import logo from './logo.svg'; import { word } from 'modern';
    const parts = import.meta.glob<string>('./parts/*.ts', { eager: true, import: 'default' });
    export function App() {
      const [name, setName] = useState('');
      return <main>
        <h1>{note} {Object.values(parts).join('+')} {import.meta.env.MODE} at {window.location.pathname}</h1>
        <p className={styles.gone}>Module</p><p className="[&:not(h1)]:hidden">Tailwind</p>
        <img src={logo} alt="Logo" /><img src="/mark.svg" alt="Mark" />
        <input placeholder="Name" value={name} onChange={(event) => setName(event.target.value)} /><p>{word} {name}</p>
        <button onClick={() => { throw new Error('pressed'); }}>Fail</button>
        ${last}
      </main>;
    }`;
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';
  await person.open({
    'web/package.json': '{ "devDependencies": { "vite": "8" } }',
    'web/vite.config.ts': `import path from 'node:path'; import svgr from 'vite-plugin-svgr';
      export default { plugins: [svgr()], resolve: { alias: { '@': path.resolve(__dirname, './src') } } };`,
    'web/tsconfig.json': '{ "compilerOptions": { "paths": { "~data/*": ["./data/*"] } } } // Comments are fine.',
    'web/index.html': '<div id="root"></div><script type="module" src="/src/main.tsx"></script>',
    'web/vue.html': '\n<script type="module">import "./src/App.vue";</script>',
    'node_modules/modern/package.json': '{ "exports": "./index.mjs" }',
    'node_modules/modern/index.mjs': 'export const word = "Hello";',
    'web/src/App.vue': '<template/>',
    'web/src/main.tsx': `import { createRoot } from 'react-dom/client'; import './main.css'; import { App } from './App';
      createRoot(document.getElementById('root')!).render(<App />);`,
    'web/src/App.tsx': app(''),
    'web/src/main.css': '@import "tailwindcss";',
    'web/src/app.module.css': '.gone { display: none }',
    'web/src/parts/a.ts': 'export default "a";',
    'web/src/parts/b.ts': 'export default "b";',
    'web/src/logo.svg': svg,
    'web/public/mark.svg': svg,
    'web/data/note.txt': 'Noted',
  });
  const [shown, typed, failed, vue] = await person.turn([
    view('web/plants/7'),
    use('type', 'Name', 'Ada'),
    use('click', 'Fail'),
    view('web/vue.html'),
  ]);
  expect(shown).toMatch(/No console errors.*vite-plugin-svgr is not run/s);
  expect(shown).toMatch(/# Noted a\+b development at \/plants\/7\n\[image "Logo"]\s\[image "Mark"]/);
  expect(typed).toContain('Hello Ada');
  expect(failed).toContain('web/src/App.tsx:13: Error: pressed');
  expect(vue).toMatch(/web\/vue\.html:2: The preview cannot build \.vue files.*runner/);

  const panel = await person.openPanel('Preview');
  const heading = pageIn(panel).getByRole('heading');
  await expect(heading).toContainText('Noted');
  person.writes({ 'web/src/App.tsx': app('<b></i>') });
  await expect(panel.getByRole('alert')).toContainText('web/src/App.tsx:14');
  await person.click('Attach an element');
  await expect(heading).toHaveCSS('cursor', 'crosshair');
  await heading.click();
  await person.sees('<h1> in web/src/App.tsx:9');
  await person.findsItAccessible('preview-fault');
  person.writes({ 'web/src/App.tsx': app('<b className="text-[41px]">Mended</b>') });
  await expect(pageIn(panel).getByText('Mended')).toHaveCSS('font-size', '41px');
  await expect(panel.getByRole('alert')).toBeHidden();
});

test('a review blames a change for a package that it forgot, but not for one that is yet to be installed', async ({
  person,
}) => {
  await person.open({
    'package.json': '{ "dependencies": { "vite": "8", "later": "1" } }',
    'index.html': '<script type="module" src="/main.js"></script>',
    'main.js': '',
  });
  for (const [name, finding] of [
    ['later/part', 'Not installed in the folder: later'],
    ['forgotten', 'The page cannot be shown: Cannot find "forgotten"'],
  ]) {
    await person.send([write('main.js', `import '${name}';\n`)]);
    await person.sees(finding, person.review);
    await person.finish({ approve: false });
  }
});
