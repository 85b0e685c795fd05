// What goes wrong, in words that a model or a person can act on.

export type FailureType =
  | 'invalid'
  | 'not_found'
  | 'exists'
  | 'too_large'
  | 'conflict'
  | 'permission'
  | 'security'
  | 'user_rejected'
  | 'timeout'
  | 'cancelled'
  /** A call outside the Draft got no answer, so it may have been carried out. */
  | 'lost'
  | 'unknown';

/** A failure as plain data, which can cross threads and be stored. */
export type FailureData = { type: FailureType; message: string; output?: string };

/** An expected failure. Its message names the cause and the way out; `output` is what was produced before it. */
export class Failure extends Error {
  constructor(
    readonly type: FailureType,
    message: string,
    readonly output?: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function toFailure(error: unknown): FailureData {
  if (error instanceof Failure) return { type: error.type, message: error.message, output: error.output };
  const name = error instanceof Error ? error.name : '';
  if (name === 'AbortError') return { type: 'cancelled', message: 'Cancelled before it finished.' };
  if (name === 'NotAllowedError') {
    return { type: 'permission', message: 'The browser no longer has access to the folder. Open the folder again.' };
  }
  if (name === 'QuotaExceededError') {
    return { type: 'too_large', message: "The disk or the browser's storage is full. Free some space and try again." };
  }
  return { type: 'unknown', message: messageOf(error) };
}

const FINAL: readonly FailureType[] = ['permission', 'security', 'cancelled'];

/** The failure as the model gets it. */
export const failureText = ({ type, message, output }: FailureData): string =>
  JSON.stringify({
    success: false,
    error: { type, message, recoverable: !FINAL.includes(type) },
    output: output || undefined,
  });
