// The fixtures of the browser tests.
import { test as base, expect } from '@playwright/test';
import { setStage } from './stage.js';

export * from '../../src/testing/calls.js';
export { expect };

export const test = base.extend({
  stage: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const stage = await setStage();
      await use(stage);
      await stage.close();
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  async person({ stage }, use, info) {
    const person = await stage.newPerson();
    await use(person);
    if (info.status !== info.expectedStatus) {
      await person.page.screenshot({ path: info.outputPath('end.png'), timeout: 5000 }).catch(() => {});
    }
    expect(person.model.faults).toEqual([]);
  },
});
