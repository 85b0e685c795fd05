// Remembers what the loader has asked about installed packages, from run to run. A question costs a guest a trip between
// three threads, and runs ask in much the same order, so each answer comes with those that followed it the last time.
import { type Bytes, MB, utf8 } from '../../core/bytes';
import { isWithin, MOUNT, nameOf, type Path } from '../../core/path';
import type { Work, Workspace } from '../../workspace/workspace';
import type { Invocation, Machine } from '../program';
import { type Answer, isSettled, type Topic } from './job';
import { parse } from './parsing';

const MOST_KEPT_BYTES = 128 * MB;
const MOST_AHEAD = 500;
const MOST_BYTES_AHEAD = 2 * MB;

class Memory {
  /** In the order in which they were first asked for. */
  readonly answers: Answer[] = [];
  readonly places = new Map<string, number>();
  /** The folders whose node_modules has been asked about. */
  readonly homes = new Set<Path>();
  /** The files whose content is among the answers, by their real paths in the folder. */
  readonly files = new Set<Path>();
  #size = 0;

  /** `basis` is what must stay the same for the answers to hold, beside the disk. */
  constructor(readonly basis: unknown[]) {}

  add(path: Path, answer: Answer): void {
    const [question, bytes] = answer;
    if (this.places.has(question) || this.#size + bytes.length > MOST_KEPT_BYTES) return;
    this.#size += bytes.length;
    this.places.set(question, this.answers.push(answer) - 1);
    this.homes.add(path.slice(MOUNT.length, Math.max(MOUNT.length, path.indexOf('/node_modules'))) as Path);
  }
}

const memories = new WeakMap<Workspace, Memory | undefined>();

const isInPackages = (path: Path) => isSettled(`${MOUNT}/${path}`);
const decidesLinks = (path: Path) => ['package.json', 'pnpm-lock.yaml'].includes(nameOf(path));

function forgetOnChange(workspace: Workspace): void {
  workspace.watch.subscribe((paths) => {
    const homes = [...(memories.get(workspace)?.homes ?? [])];
    const matters = (path: Path) =>
      isInPackages(path) || decidesLinks(path) || homes.some((home) => isWithin(home, path));
    if (paths.some(matters)) memories.set(workspace, undefined);
  });
}

async function memoryFor(work: Work): Promise<Memory> {
  const { workspace, raw } = work;
  const touched = work.touched();
  if (touched.some(isInPackages)) return new Memory([]);
  const manifests = touched.filter(decidesLinks).map(async (path) => JSON.stringify([path, await raw.stat(path)]));
  // Where changes on disk go unreported, nothing is trusted beyond one command.
  const span = (await workspace.watch.isLive()) ? workspace : work;
  const basis = [span, workspace.secrets.version, (await Promise.all(manifests)).join()];
  if (!memories.has(workspace)) forgetOnChange(workspace);
  const known = memories.get(workspace);
  const memory = known?.basis.every((part, at) => part === basis[at]) ? known : new Memory(basis);
  memories.set(workspace, memory);
  return memory;
}

async function bytesFor(machine: Machine, topic: Topic, path: Path): Promise<Bytes> {
  const asJson = (value: unknown) => utf8(JSON.stringify(value));
  if (topic === 'realPath') return asJson(`/${await machine.realPath(path)}`);
  if (topic === 'list') return asJson(await machine.listWithLinks(path).catch(() => []));
  const bytes = await machine.read(path);
  if (topic === 'read') return bytes;
  const source = new TextDecoder().decode(bytes);
  return asJson(await parse(topic === 'readModule' ? topic : 'dynamicImports', source, false));
}

export async function lookUp(machine: Machine, topic: Topic, file: string): Promise<Answer> {
  if (!isSettled(file) || /[\0\\]|\/\.{0,2}(\/|$)/.test(file)) throw new Error(`${file} is not in a package.`);
  return [`${topic} ${file}`, await bytesFor(machine, topic, file.slice(1) as Path)];
}

/** The service for one run. Its first answer is the one that was asked for. */
export function recalling({ machine, work }: Pick<Invocation, 'machine' | 'work'>) {
  const sent = new WeakSet<Answer>();
  work.dependsOn?.(async () => memories.get(work.workspace)?.files ?? []);
  return async (topic: Topic, file: string): Promise<Answer[]> => {
    const memory = await memoryFor(work);
    const place = memory.places.get(`${topic} ${file}`);
    if (place === undefined) {
      const answer = await lookUp(machine, topic, file);
      const path = file.slice(1) as Path;
      const real = `/${await machine.realPath(path)}`;
      const inFolder = real.slice(MOUNT.length + 1) as Path;
      // A link may lead into the project, whose files change.
      if (isSettled(real) && !work.workspace.secrets.isSecret(inFolder)) {
        memory.add(path, answer);
        if (topic !== 'realPath' && topic !== 'list') memory.files.add(inFolder);
      }
      sent.add(answer);
      return [answer];
    }
    const answers: Answer[] = [];
    let size = 0;
    for (const answer of memory.answers.slice(place, place + MOST_AHEAD)) {
      if (answers.length && (size > MOST_BYTES_AHEAD || sent.has(answer))) continue;
      answers.push(answer);
      sent.add(answer);
      size += answer[1].length;
    }
    return answers;
  };
}
