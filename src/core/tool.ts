// Tools and their calls as plain data, as they cross from the executor to the page.
import type { Hash } from './bytes';
import type { FailureData } from './failure';
import type { Image } from './model';
import type { Path } from './path';
import type { Proposal } from './proposal';
import type { Permission } from './question';

export type Effect = 'read' | 'change' | 'external';

export type JsonSchema = {
  type?: string | string[];
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  enum?: unknown[];
  [keyword: string]: unknown;
};

export type ToolSpec = {
  name: string;
  description: string;
  parameters: JsonSchema;
  set: string;
  /** "built in", a plugin's path or an MCP server's name. */
  origin: string;
  /** The least that any call of it does; modes offer tools by this. */
  effect: Effect;
};

/** What the gate and the scheduler know of a tool, so that neither needs its name. */
export type Traits = {
  /** It acts on the disk or on a remote, so the pending draft is reviewed first. */
  afterReview?: boolean;
  /** It runs the project's code, which the person may want to confirm. */
  runsCode?: boolean;
  /** Its result is the text of the file in `path`, which need not be sent twice. */
  readsFile?: boolean;
};

/** A call that passed validation, with all that the scheduler and the card need before it runs. */
export type PreparedCall = Traits & {
  name: string;
  input: Record<string, unknown>;
  summary: string;
  effects: Effect[];
  /** Arguments that were sent, but that the tool does not have. The model is told. */
  ignored?: string[];
  /** To be granted before it runs. */
  permission?: Permission;
  /** In seconds; null if the tool keeps its own. */
  deadline: number | null;
};

/** `name` is the tool's own name where the call named one, so that a mode can refuse it even with bad arguments. */
export type Preparation = { call: PreparedCall } | { name: string; failure: FailureData };

/** `limit` is in characters. `readOnly` says why the call may not write. */
export type RunOptions = { limit: number; vision: boolean; readOnly?: string };

/** `names` holds every name that means a tool, in normal form. */
export type Catalogue = { specs: ToolSpec[]; names: string[] };

/**
 * The model was shown lines `from` to `to` of this version of a file, which has `total`. With `isGlance`, a command
 * of the model's used this version, and no line of it is known to have been shown.
 */
export type Sighting = { path: Path; hash: Hash; from: number; to: number; total: number; isGlance?: boolean };

export type CallOutcome =
  | {
      ok: true;
      /** For the model, cut to its limit. */
      text: string;
      /** For the card, when `text` is not all of it. */
      whole?: string;
      /** Leads the result once the changes are on disk, as in "lines 3-5". */
      changed?: string;
      images?: Image[];
      proposal: Proposal;
      sightings: Sighting[];
    }
  | { ok: false; failure: FailureData };
