// From an edit of the React template of `npm create vite` to the painted page, beside a full reload under real Vite.
import fs from 'node:fs';
import path from 'node:path';
import { pageIn } from '../e2e/support/preview.js';
import { setStage } from '../e2e/support/stage.js';
import { scaffold, serveWithVite } from '../e2e/support/vite-project.js';
import { interleaved, timed } from './support/measure.js';

/** Runs in each page: reports the frame after the one in which the heading was first drawn. */
function reportPaint() {
  const look = () => {
    const heading = document.querySelector('h1')?.textContent;
    if (!heading?.startsWith('Edit ')) return requestAnimationFrame(look);
    requestAnimationFrame(() => window.painted(heading, Date.now()));
  };
  requestAnimationFrame(look);
}

/** Runs in Lathe: a page is drawn out of sight first, so this reports the frame after it was put on show. */
function reportShow() {
  const shown = () => requestAnimationFrame(() => requestAnimationFrame(() => window.painted('shown', Date.now())));
  new MutationObserver(shown).observe(document.querySelector('.page-holder'), {
    subtree: true,
    attributeFilter: ['inert'],
  });
}

export default async function preview(report) {
  const stage = await setStage();
  const person = await stage.newPerson();
  const viteDir = path.join(stage.scratch, 'under-vite');
  for (const dir of [person.dir, viteDir]) scaffold(dir, 'react-ts');
  const app = fs.readFileSync(path.join(viteDir, 'src/App.tsx'), 'utf8');
  const waiting = new Map();
  const paintOf = (name) => new Promise((resolve) => waiting.set(name, resolve));
  await stage.context.exposeFunction('painted', (name, at) => waiting.get(name)?.(at));
  await stage.context.addInitScript(reportPaint);

  await person.open();
  const first = await timed(async () =>
    pageIn(await person.openPanel('Preview'))
      .getByRole('heading', { level: 1 })
      .waitFor(),
  );
  report({ name: 'The first page, with the start of the bundler', ours: first });
  await person.page.evaluate(reportShow);

  // Hot updates are off, so that the reload is the only thing that an edit leads to.
  const vite = await serveWithVite(viteDir, { hmr: false });
  const real = await stage.context.newPage();
  await real.goto(vite.url);
  await real.getByRole('heading', { level: 1 }).waitFor();

  let edits = 0;
  const save = (dir) => {
    const heading = `Edit ${++edits}`;
    fs.writeFileSync(path.join(dir, 'src/App.tsx'), app.replace(/<h1>.*<\/h1>/, `<h1>${heading}</h1>`));
    return paintOf(heading);
  };
  const inLathe = async () => {
    await person.page.waitForTimeout(500); // The round before is still being taken down.
    const start = Date.now();
    return Math.max(...(await Promise.all([save(person.dir), paintOf('shown')]))) - start;
  };
  const inVite = async () => {
    const painted = save(viteDir);
    await real.waitForTimeout(500); // Also lets Vite's watcher see the save.
    const start = Date.now();
    await real.evaluate(() => location.reload());
    return (await painted) - start;
  };
  await interleaved(3, inLathe, inVite);
  const [ours, value] = await interleaved(15, inLathe, inVite);
  report({
    name: 'From a save to the painted page',
    ours,
    baseline: { name: 'a full reload under Vite', value },
    target: 2,
  });
  await vite.close();
  await stage.close();
}
