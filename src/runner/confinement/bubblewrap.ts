// Confinement on Linux. A command gets a root of its own, which holds only what is put there.
import fs from 'node:fs';
import path from 'node:path';
import { MOUNT } from '../../core/path';
import { isInside, lstat, namesIn, realPath, textOf } from '../places';
import { KEEPER } from '../processes/launch';
import type { Confiner, Grounds } from './choose';
import { searchPath } from './environment';
import { homeSettings, pnpmStore } from './settings';
import type { Toolchains } from './toolchains';

const SYSTEM = '/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /snap /nix/store /gnu/store /home/linuxbrew';

/** What root, or one of its groups, could read in the system's folders. */
const SYSTEM_SECRETS = '/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/environment';

const KEEPER_INSIDE = '/run/lathe/keeper.mjs';

/** Some options of bubblewrap's, and the place inside that they fill. */
type Mount = { at: string; options: string[] };

const mount = (at: string, ...options: string[]): Mount => ({ at, options: [...options, at] });

/** `hasOverlays` takes bubblewrap 0.11 and Linux 5.11. */
export function bubblewrap(toolchains: Toolchains, hasOverlays: boolean): Confiner {
  const { home } = toolchains;
  const program =
    searchPath()
      .map((folder) => path.join(folder, 'bwrap'))
      .find(realPath) ?? '/nonexistent/bwrap';
  const system = SYSTEM.split(' ').filter(realPath);
  const readable = [...system, ...toolchains.readable.filter((place) => !system.some((one) => isInside(place, one)))];
  return {
    confinement: { kind: 'bubblewrap' },
    isAtFolder: true,
    enclose(grounds, network) {
      const { folder, project, tmp } = grounds;
      const outside = [
        ...['/run', '/var/tmp', home].map((place) => mount(place, '--tmpfs')),
        ...readable.map((place) => mount(place, '--ro-bind-try', place)),
        ...masks(readable),
        ...settingsMounts(home, grounds),
        ...cacheMounts(toolchains, grounds, network, hasOverlays),
        ...(network ? nameServers() : []),
        mount(KEEPER_INSIDE, '--ro-bind', KEEPER),
      ].filter(({ at }) => !isInside(at, folder));
      const mounts = [
        mount('/tmp', '--bind', tmp.tree.root),
        ...footholdsInTmp([...outside.map(({ at }) => at), folder]),
        ...outside,
        mount(folder, '--bind', project.tree.root),
      ].sort((a, b) => a.at.length - b.at.length);
      const options = [
        ...['--unshare-all', ...(network ? ['--share-net'] : []), '--die-with-parent', '--cap-drop', 'ALL'],
        ...['--dev', '/dev', '--proc', '/proc', ...mounts.flatMap((one) => one.options)],
        ...(isInside(folder, MOUNT) ? [] : ['--symlink', folder, MOUNT]),
        ...['--remount-ro', '/'],
      ];
      return {
        places: { project: folder, tmp: '/tmp' },
        // Tools' own temporary files stay out of /tmp, which is shared with the tab.
        env: { HOME: home, TMPDIR: '/var/tmp', pnpm_config_store_dir: pnpmStore(home) },
        keeperInside: KEEPER_INSIDE,
        wrap({ argv, cwd, env }) {
          // The command's variables must not reach bubblewrap itself, which starts unconfined.
          const variables = Object.entries(env).flatMap((pair) => ['--setenv', ...pair]);
          return { argv: [program, ...options, ...variables, '--chdir', cwd, '--', ...argv], cwd: '/', env: {} };
        },
      };
    },
  };
}

/** A socket can be used through a mount that is read-only. */
function masks(readable: readonly string[]): Mount[] {
  const sockets = textOf('/proc/net/unix')?.match(/(?<= )\/.*$/gm) ?? [];
  const shown = [...new Set([...sockets, ...SYSTEM_SECRETS.split(' ')])].filter((place) =>
    readable.some((one) => isInside(place, one)),
  );
  return shown.flatMap((place) => {
    const found = lstat(place);
    if (!found || found.isSymbolicLink()) return [];
    return found.isDirectory() ? mount(place, '--tmpfs') : mount(place, '--ro-bind', '/dev/null');
  });
}

/** /etc/resolv.conf is often a link into /run. */
function nameServers(): Mount[] {
  const real = realPath('/etc/resolv.conf');
  return real && !isInside(real, '/etc') ? [mount(real, '--ro-bind', real)] : [];
}

/** Commands can rearrange /tmp, and an older bubblewrap follows links when it makes a place to mount on. */
function footholdsInTmp(places: readonly string[]): Mount[] {
  const tops = places.flatMap((place) => /^\/tmp\/[^/]+(?=\/)/.exec(place) ?? []);
  return [...new Set(tops)].map((top) => mount(top, '--tmpfs'));
}

function settingsMounts(home: string, { kept }: Grounds): Mount[] {
  return [...homeSettings(home)].map(([name, text]) => {
    const copy = path.join(kept, encodeURIComponent(name));
    if (textOf(copy) !== text) fs.writeFileSync(copy, text);
    return mount(path.join(home, name), '--ro-bind', copy);
  });
}

/** What a command downloads never reaches the person's own caches, from which unconfined builds would take it. */
function cacheMounts(toolchains: Toolchains, { kept }: Grounds, network: boolean, hasOverlays: boolean): Mount[] {
  const keptFor = (place: string, suffix = '') => {
    const folder = path.join(kept, encodeURIComponent(place) + suffix);
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  };
  const shared = toolchains.sharedCaches.map((place) => {
    const downloads = keptFor(place);
    if (!realPath(place)) return mount(place, '--bind', downloads);
    if (!hasOverlays)
      return network || namesIn(downloads).length
        ? mount(place, '--bind', downloads)
        : mount(place, '--ro-bind', place);
    // An overlay's writable layer serves one command at a time, so only a command that may download gets it.
    if (network) return mount(place, '--overlay-src', place, '--overlay', downloads, keptFor(place, '.work'));
    return mount(place, '--overlay-src', place, '--overlay-src', downloads, '--tmp-overlay');
  });
  return [...shared, ...toolchains.ownCaches.map((place) => mount(place, '--bind', keptFor(place)))];
}
