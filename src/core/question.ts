// What the app may ask the person while a tool runs.
import type { Rules } from './modes';

/** A request for the Allow dialog. */
export type Permission = {
  /** What "Always allow" remembers for this folder: `tool:NAME`, `set:NAME`, `host:HOST`, `mcp:…` or `secret:PATH`. */
  rule: string;
  /** Completes "Allow …?", as in "reading .env". */
  title: string;
  explanation: string;
  /** Exactly what would leave, or run. */
  details: { label: string; text: string; language?: string }[];
};

/** The answer that the folder's rules give, if they give one. */
export function ruledAnswer(rules: Rules, { rule }: Permission): boolean | undefined {
  const ruled = rules[rule];
  return ruled && ruled !== 'ask' ? ruled === 'allow' : undefined;
}

/** What the person allows for good in their own terminal or panel is a rule apart, which allows the model nothing. */
export const asOwn = (permission: Permission): Permission =>
  permission.rule.startsWith('plugins:') ? permission : { ...permission, rule: `own:${permission.rule}` };

export type Form = {
  title: string;
  explanation: string;
  fields: { name: string; label: string; secret?: boolean; initial?: string }[];
};

/** Asked in the call's own card. */
export type CardQuestion = { kind: 'plan'; steps: string[] } | { kind: 'run'; command: string; explanation?: string };

/** `run`: the person has the runner run the command, in the real folder. */
export type CardAnswer = { accepted: boolean; text: string; run?: boolean };

export interface Person {
  /** Answers from the folder's rules where it can; else opens the Allow dialog. */
  allow(permission: Permission): Promise<boolean>;
  /** The values by field name, or null if the person declined. */
  fill(form: Form): Promise<Record<string, string> | null>;
}

/**
 * What running calls need of their chat. A question with a `callId` pauses that call's deadline, and is withdrawn when
 * the call is cancelled.
 */
export interface CallHost {
  allow(permission: Permission, callId?: string): Promise<boolean>;
  fill(form: Form, callId?: string): Promise<Record<string, string> | null>;
  askInCard(question: CardQuestion, callId: string): Promise<CardAnswer>;
  output(callId: string, text: string): void;
  /** Runs a read-only conversation for the call, and resolves to its answer. */
  delegate(task: string, callId: string): Promise<string>;
}
