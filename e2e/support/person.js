// What a person does in the app, by accessible names, and what they find on disk.
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { put, snapshot } from '../../src/testing/disk.js';
import { offerFolder } from './browser.js';

export class Person {
  turns = 0;

  constructor({ page, dir, model, site }) {
    Object.assign(this, { page, dir, model, site });
  }

  button = (name, within = this.page) => within.getByRole('button', { name, exact: true }).first();
  click = (name, within) => this.button(name, within).click();
  sees = (text, within = this.page) => within.getByText(text).filter({ visible: true }).first().waitFor();
  choose = (name, label) => this.page.getByRole('combobox', { name, exact: true }).selectOption({ label });
  dialog = (name) => this.page.getByRole('dialog', { name });

  get review() {
    return this.dialog(/^Review/);
  }
  get allow() {
    return this.dialog(/^Allow/);
  }
  get message() {
    return this.page.getByRole('textbox', { name: 'Message', exact: true });
  }

  /** Puts `files` in the folder and opens it. */
  async open(files = {}) {
    this.writes(files);
    await this.page.goto(this.site.url);
    offerFolder(this.page, this.dir);
    await this.click('Open folder');
    await this.message.or(this.allow).first().waitFor();
  }

  /** Readies the model to answer with `replies`, and then with a closing line. */
  script(...replies) {
    this.turns++;
    Object.assign(this.model, { script: replies, closing: `End of turn ${this.turns}.`, results: [] });
  }

  async send(...replies) {
    this.script(...replies);
    await this.message.fill(`Please do task ${this.turns}.`);
    await this.click('Send');
  }

  /** Answers every dialog until the turn is over. Returns the results of the calls as the model got them. */
  async finish({ approve = true, allow = true } = {}) {
    const verb = approve ? 'Approve' : 'Reject';
    const answered = async (dialog, name) => {
      const [button] = (await dialog.getByRole('button', { name, exact: true }).elementHandles()).reverse();
      await button?.click({ timeout: 2000 }).catch(() => {}); // The dialog may be closing.
      return Boolean(button);
    };
    const isOver = async () =>
      !(await answered(this.review, new RegExp(`^${verb} all`))) &&
      !(await answered(this.review, verb)) &&
      !(await answered(this.allow, allow ? 'Allow' : 'Deny')) &&
      (await this.page.getByText(this.model.closing).last().isVisible()) &&
      !(await this.button('Stop').isVisible()) &&
      !(await this.review.isVisible());
    await expect.poll(isOver, { intervals: [25], timeout: 120_000, message: 'the turn ends' }).toBe(true);
    return this.model.results;
  }

  async turn(...replies) {
    await this.send(...replies);
    return this.finish();
  }

  /** Changes files with another program. */
  writes = (files) => put(this.dir, files);

  /** The folder, less .git, comes to hold exactly `files`. Pass `{ encoding: 'latin1' }` to compare bytes. */
  findsOnDisk = (files, options) => expect.poll(() => snapshot(this.dir, options), { intervals: [25] }).toEqual(files);

  /** Opens a side or bottom panel by its title. */
  async openPanel(title) {
    const toggle = this.button(title, this.page.getByRole('navigation', { name: 'Panels' }));
    if ((await toggle.getAttribute('aria-pressed')) !== 'true') await toggle.click();
    return this.page.getByRole('region', { name: title, exact: true });
  }

  async openSettings(section) {
    await this.click('Settings');
    await this.dialog('Settings').getByRole('tab', { name: section }).click();
    return this.dialog('Settings');
  }

  /** axe finds nothing wrong with the screen as it is, in either theme. With SHOTS=dir, it is also photographed. */
  async findsItAccessible(name) {
    for (const colorScheme of ['dark', 'light']) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.waitForFunction((scheme) => document.documentElement.style.colorScheme === scheme, colorScheme);
      const { violations } = await new AxeBuilder({ page: this.page })
        .setLegacyMode()
        .options({ iframes: false })
        .analyze();
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
      for (const width of process.env.SHOTS && name ? [700, 1440] : []) {
        await this.page.setViewportSize({ width, height: 900 });
        await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
        await this.page.screenshot({ path: `${process.env.SHOTS}/${name}-${colorScheme}-${width}.png` });
      }
      expect(found).toEqual([]);
    }
  }

  /** Everything that has been sent to the model. */
  get sent() {
    return JSON.stringify(this.model.requests);
  }
}
