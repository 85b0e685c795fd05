// From an edit of the React template of `npm create vite` to the painted page, beside a full reload under real Vite.
import fs from 'node:fs';
import path from 'node:path';
import { pageIn } from '../e2e/support/preview.js';
import { setStage } from '../e2e/support/stage.js';
import { scaffold, serveWithVite } from '../e2e/support/vite-project.js';
import { interleaved, timed } from './support/measure.js';

/** A heading that notes the time of the frame after the one in which it was first drawn. */
const headingOf = (text) =>
  `<h1 ref={(h1) => void requestAnimationFrame(() => requestAnimationFrame(() => h1?.setAttribute('data-at', Date.now())))}>${text}</h1>`;

const drawnAt = async (page, text) =>
  Number(await page.locator(`h1[data-at]:text-is("${text}")`).getAttribute('data-at'));

/** Runs in Lathe: a page is drawn out of sight first, so this notes the frame after the next one is put on show. */
function awaitShow() {
  window.shownAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelector('.page-holder > [inert]')) return;
      observer.disconnect();
      requestAnimationFrame(() => requestAnimationFrame(() => resolve(Date.now())));
    });
    observer.observe(document.querySelector('.page-holder'), { subtree: true, attributeFilter: ['inert'] });
  });
}

export default async function preview(report) {
  const stage = await setStage();
  const person = await stage.newPerson();
  const viteDir = path.join(stage.scratch, 'under-vite');
  for (const dir of [person.dir, viteDir]) scaffold(dir, 'react-ts');
  const app = fs.readFileSync(path.join(viteDir, 'src/App.tsx'), 'utf8');

  await person.open();
  const first = await timed(async () =>
    pageIn(await person.openPanel('Preview'))
      .getByRole('heading', { level: 1 })
      .waitFor(),
  );
  report({ name: 'The first page, with the start of the bundler', ours: first });
  const inPanel = pageIn(await person.openPanel('Preview'));

  // Hot updates are off, so that the reload is the only thing that an edit leads to.
  const vite = await serveWithVite(viteDir, { hmr: false });
  const real = await stage.context.newPage();
  await real.goto(vite.url);
  await real.getByRole('heading', { level: 1 }).waitFor();

  let edits = 0;
  const save = (dir) => {
    const heading = `Edit ${++edits}`;
    fs.writeFileSync(path.join(dir, 'src/App.tsx'), app.replace(/<h1>.*<\/h1>/, headingOf(heading)));
    return heading;
  };
  const inLathe = async () => {
    await person.page.bringToFront();
    await person.page.waitForTimeout(500); // The round before is still being taken down.
    await person.page.evaluate(awaitShow);
    const start = Date.now();
    const heading = save(person.dir);
    return Math.max(await person.page.evaluate(() => window.shownAt), await drawnAt(inPanel, heading)) - start;
  };
  const inVite = async () => {
    await real.bringToFront();
    const heading = save(viteDir);
    await real.waitForTimeout(500); // Also lets Vite's watcher see the save.
    const start = Date.now();
    await real.reload();
    return (await drawnAt(real, heading)) - start;
  };
  await interleaved(3, inLathe, inVite);
  const [ours, value] = await interleaved(11, inLathe, inVite);
  report({
    name: 'From a save to the painted page',
    ours,
    baseline: { name: 'a full reload under Vite', value },
    target: 2,
  });
  await vite.close();
  await stage.close();
}
