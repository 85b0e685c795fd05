// Runs one program in a Draft's mirror: brings the mirror up to date, runs it confined, and reports what it changed.
import { once } from 'node:events';
import { Failure } from '../core/failure';
import { someOf } from '../core/format';
import type { Path } from '../core/path';
import type { Area, Exit, OpenPort, Report, RequestOf, View } from '../core/runner';
import { commandFor, inTabsWords } from './command';
import type { Confiner } from './confinement/choose';
import type { Dropped } from './mirror/collect';
import type { Mirror } from './mirror/mirror';
import type { Mirrors } from './mirror/mirrors';
import { differences, scan } from './mirror/scan';
import { launch } from './processes/launch';
import { announcedPorts } from './processes/ports';
import type { Exchange } from './server';

const PROGRESS_INTERVAL_MS = 150;

const NOTES: Record<Dropped, (names: string) => string> = {
  git: () => 'Its writes to .git were dropped. Run git itself for those.',
  link: (names) => `Links cannot be reviewed, so its changes to these were dropped: ${names}.`,
  mode: (names) => `A change of mode cannot be reviewed, so these keep their mode in the folder: ${names}.`,
  secret: (names) => `It did not see these secret files, so what it wrote in their place was dropped: ${names}.`,
  overtaken: (names) =>
    `These were saved by another program while it ran, so its changes to them were dropped: ${names}.`,
};

export const syncMirror = (
  mirrors: Mirrors,
  { folder, view }: RequestOf<'sync'>,
  exchange: Exchange,
  confiner: Confiner,
) => mirrors.using(folder, view.draft, (mirror) => mirror.inTurn(() => update(mirror, view, exchange, confiner)));

function update(mirror: Mirror, view: View, exchange: Exchange, { isAtFolder }: Confiner): Promise<void> {
  let reportedAt = performance.now();
  let hasReported = false;
  const onProgress = (done: number, total: number) => {
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    [reportedAt, hasReported] = [performance.now(), true];
    void exchange.report({ type: 'copying', done, total });
  };
  async function ask(question: Report) {
    await exchange.report(question);
    const answer = await exchange.nextInput();
    if (!answer) throw new Failure('conflict', 'The draft changed while it was mirrored. Run the command again.');
    return answer;
  }
  const load = (area: Area, path: Path) => ask({ type: 'want', area, path });
  const judge = (paths: Path[]) => ask({ type: 'judge', paths });
  return mirror
    .update({ view, isAtFolder, signal: exchange.signal, load, judge, onProgress })
    .finally(() => hasReported && exchange.report({ type: 'copying', done: 0, total: 0 }));
}

export function runInMirror(mirrors: Mirrors, request: RequestOf<'run'>, exchange: Exchange, confiner: Confiner) {
  return mirrors.using(request.folder, request.view.draft, async (mirror): Promise<Exit> => {
    const { background } = request;
    const ending = new EventTarget();
    const running = { background, ended: once(ending, 'ended') };
    const diskBefore = await mirror.inTurn(async () => {
      await update(mirror, request.view, exchange, confiner);
      mirror.project.isUsed = true;
      mirror.running.add(running);
      return mirror.project.diskAtSync;
    });
    const startedAt = Date.now();
    try {
      const exitCode = await runConfined(mirror, request, exchange, confiner);
      // Commands share the mirror, and nothing tells who wrote a file. One in the foreground has first claim.
      for (const other of background ? mirror.running : []) if (!other.background) await other.ended;
      exchange.signal.throwIfAborted();
      const { notes, outputs } = await mirror.inTurn(() => reportChanges(mirror, exchange));
      const filled = outputs.filter((folder) => (mirror.project.tree.stat(folder)?.mtimeMs ?? 0) > startedAt + 1);
      if (confiner.confinement.kind === 'none') {
        const changed = differences(diskBefore, await scan(mirror.folder));
        if (changed.length)
          notes.push(`The real folder changed while it ran, outside review and undo: ${someOf(changed, 20)}.`);
      }
      return { exitCode, notes, withheld: mirror.withheld, outputs: filled };
    } catch (error) {
      if (!background || mirror.running.size === 1) await mirror.inTurn(() => mirror.discard());
      throw error;
    } finally {
      mirror.running.delete(running);
      ending.dispatchEvent(new Event('ended'));
    }
  });
}

async function runConfined(mirror: Mirror, request: RequestOf<'run'>, exchange: Exchange, confiner: Confiner) {
  const { background, network, stdin, shown } = request;
  const onPorts = (ports: OpenPort[]) => void exchange.report({ type: 'ports', ports });
  const hasOwnNetwork = confiner.isAtFolder && !network;
  const sharesPorts = hasOwnNetwork && [...mirror.running].some((one) => one.background);
  const watchOutput = background && !hasOwnNetwork ? announcedPorts(onPorts) : undefined;
  const enclosure = confiner.enclose(mirror, network);
  try {
    return await launch({
      command: commandFor(request, mirror, enclosure),
      enclosure,
      stdin,
      signal: exchange.signal,
      joinPorts: sharesPorts ? (keeper) => mirror.ports.join(keeper, background ? onPorts : undefined) : undefined,
      onOutput(type, bytes) {
        watchOutput?.(bytes);
        return exchange.report({ type, bytes: shown.includes(type) ? inTabsWords(bytes, enclosure) : bytes });
      },
    });
  } finally {
    enclosure.close?.();
  }
}

async function reportChanges(mirror: Mirror, exchange: Exchange) {
  const carry = async (area: Area) => {
    const collected = await mirror.collect(area);
    for (const change of collected.changes) await exchange.report({ type: 'change', area, ...change });
    return collected;
  };
  const { dropped, outputs } = await carry('project');
  await carry('tmp');
  const notes = Object.entries(dropped).flatMap(([reason, paths]) =>
    paths.length ? NOTES[reason as Dropped](someOf(paths)) : [],
  );
  const uninstalled = mirror.uninstalled.splice(0);
  if (uninstalled.length)
    notes.push(`An install was rejected, so it ran with ${someOf(uninstalled, 3)} as in the real folder.`);
  return { notes, outputs };
}
