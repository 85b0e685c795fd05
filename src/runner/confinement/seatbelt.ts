// Confinement on macOS. Nothing can be mounted there, so a command runs at the mirror's own path, with a home folder
// of links, under a profile that allows only what is listed.
import fs from 'node:fs';
import path from 'node:path';
import type { Path } from '../../core/path';
import { Tree } from '../mirror/tree';
import { isInside, namesIn, realPath } from '../places';
import type { Confiner } from './choose';
import { homeSettings } from './settings';
import type { Toolchains } from './toolchains';

const SYSTEM = `/usr /bin /sbin /opt /dev /nix/store /System/Library /System/Cryptexes /System/Volumes/Preboot /Applications
  /Library/Apple /Library/Developer /Library/Frameworks /Library/Java /Library/Preferences /private/etc /private/var/db /private/var/select`;

/** Users' names, the log and certificates. The keychain and the starting of apps are not among them. */
const SERVICES =
  'system.opendirectoryd.libinfo system.logger logd system.notification_center bsd.dirhelper FSEvents trustd.agent';

const below = (places: readonly string[]) =>
  places.map((place) => `(subpath ${JSON.stringify(realPath(place) ?? place)})`).join(' ');

export function seatbeltProfile(readable: readonly string[], writable: readonly string[], network: boolean): string {
  const services = SERVICES.split(' ').map((name) => `(global-name "com.apple.${name}")`);
  return `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty system-socket)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup ${services.join(' ')})
(allow file-read* file-map-executable (literal "/") ${below([...SYSTEM.split(/\s+/), ...readable, ...writable])})
(allow file-write* file-ioctl (literal "/dev/null") (subpath "/dev/fd") ${below(writable)})
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound ${network ? '(remote ip) (literal "/private/var/run/mDNSResponder")' : '(remote ip "localhost:*")'})`;
}

export function seatbelt({ home, readable, sharedCaches, ownCaches }: Toolchains): Confiner {
  return {
    confinement: { kind: 'seatbelt' },
    isAtFolder: false,
    enclose({ folder, project, tmp, kept }, network) {
      const ownHome = new Tree(fs.mkdtempSync(path.join(kept, 'home-')));
      const inHome = (place: string) => path.relative(home, place) as Path;
      const shown = readable.filter((place) => !isInside(place, folder));
      const writable = [project.tree.root, tmp.tree.root, ownHome.root];
      for (const place of shown) if (isInside(place, home)) ownHome.link(place, inHome(place));
      for (const place of [...sharedCaches, ...ownCaches].filter((one) => isInside(one, home))) {
        const downloads = path.join(kept, encodeURIComponent(place));
        fs.mkdirSync(downloads, { recursive: true });
        const isPersons = sharedCaches.includes(place) && realPath(place) && !network && !namesIn(downloads).length;
        (isPersons ? shown : writable).push(isPersons ? place : downloads);
        ownHome.link(isPersons ? place : downloads, inHome(place));
      }
      for (const [name, text] of homeSettings(home)) ownHome.write(name as Path, Buffer.from(text), 0o644);
      ownHome.makeFolder('tmp' as Path);
      const profile = seatbeltProfile(shown, writable, network);
      return {
        places: { project: project.tree.root, tmp: tmp.tree.root },
        env: { HOME: ownHome.root, TMPDIR: path.join(ownHome.root, 'tmp') },
        wrap({ argv, cwd, env }) {
          const variables = Object.entries(env).map((pair) => pair.join('='));
          return {
            argv: ['/usr/bin/sandbox-exec', '-p', profile, '/usr/bin/env', ...variables, ...argv],
            cwd,
            env: {},
          };
        },
        close: () => new Tree(kept).remove(path.basename(ownHome.root) as Path),
      };
    },
  };
}
