// The optional runner, which `lathe --native` starts: it runs the machine's own programs in mirrors of a folder.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { Failure } from '../core/failure';
import { chooseConfiner } from './confinement/choose';
import { machineOf } from './machine';
import { Mirrors, USUAL_MOST_BYTES } from './mirror/mirrors';
import { Modes } from './modes';
import { matchingFolder, servedFolder } from './pairing';
import { homeFolder, isInside } from './places';
import { startInFolder } from './real-folder';
import { runInMirror, syncMirror } from './run';
import { type Serve, upgradeListener } from './server';

export type RunnerOptions = {
  /** Where the app is served. No other page is answered. */
  origin: string;
  folders: string[];
  /** More that confined commands may read. */
  readable?: string[];
  /** The size limit of one mirror. */
  mostBytes?: number;
};

const cacheHome = () => process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || path.join(homeFolder(), '.cache');

/** Fails, in words for the command line, if a folder cannot be served. */
export async function startRunner({ origin, readable = [], mostBytes = USUAL_MOST_BYTES, ...options }: RunnerOptions) {
  const folders = options.folders.map(servedFolder);
  // The browser keeps chats for each port, so their mirrors are kept for each port too.
  const mirrors = new Mirrors(path.join(cacheHome(), 'lathe', 'mirrors'), new URL(origin).port, mostBytes);
  const tooWide = folders.find(({ real }) => isInside(mirrors.root, real) || isInside(homeFolder(), real));
  if (tooWide) {
    throw new Failure('invalid', `${tooWide.real} holds your home folder or the mirrors. Name a project's folder.`);
  }
  const confiner = await chooseConfiner(
    mirrors.root,
    readable.map((one) => servedFolder(one).real),
  );
  const modes = new Modes(mirrors);
  const secret = randomBytes(24).toString('hex');

  const serve: Serve = async (request, exchange) => {
    if ('folder' in request && !folders.some(({ real }) => real === request.folder)) {
      throw new Failure('security', `The runner was not started with ${request.folder}.`);
    }
    switch (request.type) {
      case 'pair': {
        const machine = await machineOf(matchingFolder(folders, request.sample), confiner.confinement);
        await exchange.report({ type: 'paired', machine });
        // The open socket is how the tab knows that the runner is there.
        return exchange.signal.aborted || once(exchange.signal, 'abort');
      }
      case 'sync':
        return syncMirror(mirrors, request, exchange, confiner);
      case 'run':
        return runInMirror(mirrors, request, exchange, confiner);
      case 'listSources':
        return mirrors.using(request.folder, request.draft, (mirror) => mirror.sources());
      case 'start':
        return startInFolder(request, exchange);
      case 'noteModes':
        return modes.note(request);
      case 'setModes':
        return modes.set(request);
      case 'listMirrors':
        return mirrors.list();
      case 'removeMirror':
        return mirrors.remove(request.id);
    }
  };

  return {
    /** The address that pairs a browser. A fragment is never sent to a server. */
    address: `${origin}/#runner=${secret}`,
    folders: folders.map(({ real }) => real),
    confinement: confiner.confinement,
    onUpgrade: upgradeListener(origin, secret, serve),
  };
}
