// Headless Chromium whose pages get real, writable handles of folders on disk.
//
// Only the native dialog is stood in for: when the page calls showDirectoryPicker(), the folder is dropped on it over
// CDP, and the picker resolves to the dropped handle. The profile grants file access to localhost beforehand.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright';
import { findChromium } from '../../src/tooling/chromium.js';

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
const LOOPBACK_ONLY = ['MAP localhost 127.0.0.1', 'MAP 127.0.0.1 127.0.0.1', 'MAP * ~NOTFOUND'];
const offered = new WeakMap();

/** `ports` sends a port of localhost to another, as in `{ 1234: 50000 }`. Nothing but loopback can be reached. */
export async function launch(profile, ports = {}) {
  const granted = { 'http://localhost:*,*': { setting: 1 } };
  const exceptions = { file_system_read_guard: granted, file_system_write_guard: granted };
  // With Safe Browsing on, each written source file waits for a request to Google.
  const preferences = { safebrowsing: { enabled: false }, profile: { content_settings: { exceptions } } };
  fs.mkdirSync(path.join(profile, 'Default'), { recursive: true });
  fs.writeFileSync(path.join(profile, 'Default/Preferences'), JSON.stringify(preferences));

  const rules = Object.entries(ports).flatMap(([from, to]) =>
    ['localhost', '127.0.0.1'].map((host) => `MAP ${host}:${from} 127.0.0.1:${to}`),
  );
  // The app looks for llama.cpp on these, where the machine that runs the tests may have a server of its own.
  rules.push('MAP localhost:9931 ~NOTFOUND', 'MAP localhost:8080 ~NOTFOUND');
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    channel: findChromium() ? undefined : 'chromium',
    args: [...QUIET, `--host-resolver-rules=${[...rules, ...LOOPBACK_ONLY]}`],
    viewport: { width: 1440, height: 900 },
  });
  await context.exposeBinding('dropOfferedFolder', async ({ page }) => {
    const dir = offered.get(page);
    if (offered.delete(page)) await drop(page, dir);
    return Boolean(dir);
  });
  await context.addInitScript(standInForPicker);
  return context;
}

/** The page's next picker gets `dir`. With no offer, the picker acts as cancelled. */
export const offerFolder = (page, dir) => offered.set(page, dir);

/** Drops a file or a folder on the page, as from a file manager. */
export async function drop(page, dropped, at = { x: 1, y: 1 }) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [dropped], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', { type, ...at, data });
  }
  await devtools.detach();
}

function standInForPicker() {
  if (!window.showDirectoryPicker) return;
  let onDrop;
  for (const type of ['dragenter', 'dragover', 'drop']) {
    const intercept = (event) => {
      if (!onDrop) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === 'drop') onDrop(event.dataTransfer.items[0].getAsFileSystemHandle());
    };
    window.addEventListener(type, intercept, true);
  }
  window.showDirectoryPicker = async () => {
    const { promise, resolve } = Promise.withResolvers();
    onDrop = resolve;
    try {
      if (await window.dropOfferedFolder()) return await promise;
      throw new DOMException('The picker was cancelled.', 'AbortError');
    } finally {
      onDrop = undefined;
    }
  };
}
