// Finds the Chrome or Chromium that tests and benchmarks drive.
import fs from 'node:fs';
import path from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

export const onPath = (name) =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((dir) => path.join(dir, name))
    .find(fs.existsSync);

/** Undefined if there is none; Playwright's own build is then used. */
export const findChromium = () =>
  process.env.CHROMIUM_PATH ?? NAMES.map(onPath).find(Boolean) ?? USUAL_PLACES.find(fs.existsSync);
