// File descriptors. Their content is held here and sent on before anything else could look at it.
import type { Bytes } from '../../../../core/bytes';
import { MB } from '../../../../core/bytes';
import { ERRNO, type ErrnoCode, errnoError } from '../../../sandbox/errno';
import type { FileService } from '../../../sandbox/file-service';
import type { Blocking } from '../../../sandbox/guest';
import { forwarding } from '../../../sandbox/protocol';
import { isSettled } from '../../job';
import { host } from '../host';
import { addTimer, now } from '../loop';
import { forgetPackages } from '../recall';

const MOST_FILE_BYTES = 512 * MB;
const FLUSH_MS = 250;

export class Content {
  size: number;

  constructor(
    public path: string | undefined,
    public bytes: Bytes,
  ) {
    this.size = bytes.length;
  }

  resize(size: number): void {
    if (size > MOST_FILE_BYTES) throw errnoError('EFBIG', 'a file may hold at most 512 MB');
    if (size > this.bytes.length) {
      const grown = new Uint8Array(Math.min(MOST_FILE_BYTES, Math.max(size, this.bytes.length * 2)));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.fill(0, size, this.size);
    this.size = size;
    if (!unsent.size) addTimer({ at: now() + FLUSH_MS, order: -++flushes, isHeld: false, fire: flush });
    unsent.add(this);
  }

  write(data: Uint8Array, at: number): void {
    this.resize(Math.max(this.size, at + data.length));
    this.bytes.set(data, at);
  }
}

export type Descriptor = { content: Content; position: number; reads: boolean; writes: boolean; appends: boolean };

export const descriptors = new Map<number, Descriptor>();
const unsent = new Set<Content>();
let flushes = 0;
/** The file last appended to, so that a loop of appends does not copy the file each time. */
let appended: Content | undefined;

export function flush(): void {
  for (const content of unsent) {
    unsent.delete(content);
    if (content.path) host.call.write(content.path, content.bytes.slice(0, content.size));
  }
}

export const openContent = (path: string): Content | undefined =>
  [...descriptors.values()].find(({ content }) => content.path === path)?.content;

/** The file service, kept in step with the open files. */
export const disk = forwarding<Blocking<FileService>>((name, args) => {
  flush();
  const result = Reflect.get(host.call, name)(...args);
  if (name === 'stat' || name === 'read' || name === 'list') return result;
  appended = undefined;
  if (args.some((one) => typeof one === 'string' && isSettled(one))) forgetPackages();
  const open = openContent(args[0] as string);
  if (open && name === 'write') Object.assign(open, new Content(open.path, (args[1] as Bytes).slice()));
  else if (open) open.path = name === 'rename' ? (args[1] as string) : undefined;
  return result;
});

export function append(path: string, data: Bytes): void {
  const known = openContent(path) ?? (appended?.path === path ? appended : undefined);
  const content = known ?? new Content(path, disk.stat(path) ? disk.read(path) : new Uint8Array());
  content.write(data, content.size);
  // The first append is sent at once, so that a refusal comes from the call that caused it.
  if (!known) flush();
  appended = content;
}

export function descriptorOf(fd: number, use?: 'reads' | 'writes'): Descriptor {
  const found = descriptors.get(fd);
  if (!found || (use && !found[use])) throw errnoError('EBADF');
  return found;
}

export function addDescriptor(descriptor: Descriptor): number {
  let fd = 17;
  while (descriptors.has(fd)) fd++;
  descriptors.set(fd, descriptor);
  appended = undefined;
  return fd;
}

/** Gives a file error the shape that it has in Node. */
export function systemCall<T>(syscall: string, paths: string[], work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code, message, errno } = error as { code: ErrnoCode; message: string; errno?: number };
    if (!(code in ERRNO) || errno) throw error;
    const [path, dest] = paths;
    const where = paths.map((one) => ` '${one}'`).join(' ->');
    const fields = {
      errno: -ERRNO[code][0],
      code,
      syscall,
      ...(path !== undefined && { path }),
      ...(dest && { dest }),
    };
    throw Object.assign(new Error(`${code}: ${message}, ${syscall}${where}`), fields);
  }
}
