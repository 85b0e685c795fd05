// A folder on disk, as the person's other programs see it.
import fs from 'node:fs';
import path from 'node:path';

/** Writes `files` under `dir`. A value is text, bytes, `{ bytes, mode }`, `{ link }`, or null to remove the file. */
export function put(dir, files) {
  for (const [name, value] of Object.entries(files)) {
    const target = path.join(dir, name);
    if (value === null) {
      fs.rmSync(target, { force: true, recursive: true });
      continue;
    }
    fs.mkdirSync(path.dirname(target), { recursive: true });
    if (typeof value.link === 'string') fs.symlinkSync(value.link, target);
    else fs.writeFileSync(target, value.bytes ?? value);
    if (value.mode) fs.chmodSync(target, value.mode);
  }
}

/** Every file under `dir` but those in .git, by path. With `folders`, each folder is listed too, as `name/`. */
export function snapshot(dir, { encoding = 'utf8', folders = false } = {}) {
  const found = {};
  const visit = (prefix) => {
    for (const entry of fs.readdirSync(path.join(dir, prefix), { withFileTypes: true })) {
      const name = prefix + entry.name;
      try {
        if (entry.isFile()) found[name] = fs.readFileSync(path.join(dir, name), encoding);
        if (!entry.isDirectory() || name === '.git') continue;
        if (folders) found[`${name}/`] = '';
        visit(`${name}/`);
      } catch (error) {
        if (error.code !== 'ENOENT') throw error; // The app may be writing while we look.
      }
    }
  };
  visit('');
  return found;
}
