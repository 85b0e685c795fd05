// What passes between the tab and the optional runner. Each request has a WebSocket of its own, which carries
// MessagePack, so closing the socket is what cancels a request and ends its processes.
import { z } from 'zod';
import type { Bytes, Hash } from './bytes';
import type { FailureData } from './failure';
import { type Path, ROOT } from './path';

export const RUNNER_PATH = '/runner';

/** The code with which the runner closes a socket whose subprotocol was not its secret. */
export const WRONG_SECRET = 4001;

const isPlainPart = (part: string) => !/^\.{0,2}$|[\\\0]/.test(part);

const path = z.custom<Path>(
  (value) => typeof value === 'string' && value.split('/').every(isPlainPart),
  'is not a path inside the folder',
);
const hash = z.custom<Hash>((value) => typeof value === 'string' && /^[\da-f]{64}$/.test(value));
const bytes = z.custom<Bytes>((value) => value instanceof Uint8Array);
const argv = z.array(z.string()).min(1);
const env = z.record(z.string().regex(/^[^=\0]+$/), z.string());

/** The two trees that a mirror holds, by their names in the tab's shell. */
const area = z.enum(['project', 'tmp']);

/** Where some files differ from the disk: a file's hash, a folder, or nothing. */
const overlay = z.array(z.tuple([path, z.union([hash, z.literal('folder'), z.null()])]));

/** All that a mirror is made to show. `draft` names the mirror. */
const view = z.object({
  draft: z.string().regex(/^[\w-]{1,80}$/),
  project: overlay,
  tmp: overlay,
  /** Another text whenever a path may have become secret. */
  secretRules: z.string(),
  /** It is shown only for a moment, so what it lacks of the chat's Draft has not been rejected. */
  isBorrowed: z.boolean().optional(),
});

/** A folder as the browser sees it: all of its top level, and some files below. `file` is left out where only the name counts. */
const sample = z.object({
  name: z.string(),
  entries: z.array(z.object({ path, file: z.object({ size: z.number(), modified: z.number() }).optional() })),
});

/** One of the folders that the runner was started with, as `pair` gave it. */
const folder = z.string();

export const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('pair'), sample }),
  z.object({ type: z.literal('sync'), folder, view }),
  z.object({
    type: z.literal('run'),
    folder,
    view,
    argv,
    cwd: z.object({ area, path: path.or(z.literal(ROOT)) }),
    /** Only the variables that the shell's user has set. */
    env,
    stdin: bytes,
    /** In these, the folder is called by its name in the tab, which the other tools take. */
    shown: z.array(z.enum(['stdout', 'stderr'])),
    network: z.boolean(),
    /** It may run beside other commands, and its ports are opened to the browser. */
    background: z.boolean(),
  }),
  z.object({ type: z.literal('listSources'), folder, draft: view.shape.draft }),
  z.object({ type: z.literal('start'), folder, argv, env }),
  z.object({ type: z.literal('noteModes'), folder, paths: z.array(path) }),
  z.object({ type: z.literal('setModes'), folder, created: z.array(z.object({ path, like: path })) }),
  z.object({ type: z.literal('listMirrors') }),
  z.object({ type: z.literal('removeMirror'), id: z.string() }),
]);

export type Request = z.infer<typeof requestSchema>;
export type RequestOf<Type> = Extract<Request, { type: Type }>;
export type Overlaid = z.infer<typeof overlay>;
export type View = z.infer<typeof view>;
export type Sample = z.infer<typeof sample>;
export type Area = z.infer<typeof area>;

/** `why` completes "Commands are not confined, because …". */
export type Confinement = { kind: 'bubblewrap' | 'seatbelt' } | { kind: 'none'; why: string };

export type Machine = {
  /** The real path of the folder that is open in the tab. */
  folder: string;
  platform: string;
  confinement: Confinement;
  /** The names on the runner's PATH. */
  programs: string[];
  /** From git's own configuration; empty where it has none. */
  author: { name: string; email: string };
};

/** A command listens on `port`, and the browser reaches it at `url`. */
export type OpenPort = { port: number; url: string };

/**
 * `notes` tell of what the command did that does not come back. `withheld` are the secret files that it lacked.
 * `outputs` are the folders of output whose entries it changed.
 */
export type Exit = { exitCode: number; notes: string[]; withheld: Path[]; outputs: Path[] };

export type MirrorSummary = { id: string; folder: string; draft: string; bytes: number; usedAt: number; busy: boolean };

export type MirrorList = { mirrors: MirrorSummary[]; mostBytes: number; mostPerFolder: number };

export const SECRECY = { plain: 0, allowed: 1, hidden: 2 };

/** What the runner sends while it works. The tab answers `want` with the file, and `judge` with each path's SECRECY. */
export type Report =
  | { type: 'paired'; machine: Machine }
  | { type: 'copying'; done: number; total: number }
  | { type: 'want'; area: Area; path: Path }
  | { type: 'judge'; paths: Path[] }
  | { type: 'stdout' | 'stderr'; bytes: Bytes }
  | { type: 'ports'; ports: OpenPort[] }
  | { type: 'change'; area: Area; path: Path; after: Bytes | 'folder' | null };

export type Results = {
  pair: undefined;
  sync: undefined;
  run: Exit;
  /** The files that the mirror last took from the disk, but for output. */
  listSources: Path[];
  /** The exit code. */
  start: number;
  /** Of each path, or null where there is no file. */
  noteModes: (number | null)[];
  setModes: undefined;
  listMirrors: MirrorList;
  removeMirror: undefined;
};

export type Reply = Report | { type: 'done'; result: unknown } | { type: 'failed'; failure: FailureData };

/** What the tab sends after its request: an answer, or input for a process, which null ends. */
export const inputSchema = bytes.nullable();

/** `off`: it never answered. `unpaired`: it has another secret. `refused`: it does not serve the open folder. */
export type Connection =
  | { state: 'off' | 'stopped' | 'unpaired' }
  | { state: 'refused'; why: string }
  | { state: 'connected'; machine: Machine };

/** How things stand in the tab. A port without `chatId` is that of one of the person's own commands. */
export type RunnerStatus = {
  connection: Connection;
  copying?: { done: number; total: number };
  ports: (OpenPort & { command: string; chatId?: string })[];
};
