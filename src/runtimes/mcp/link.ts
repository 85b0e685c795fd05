// What a connection needs of the way to a server, be that HTTP or a program's standard streams.
import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../../core/failure';

export type Link = {
  transport: Transport;
  /** How long the server may take over its first answer, in milliseconds. */
  patience: number;
  /** Tells the server that the session is over, where it keeps one. */
  farewell?(): Promise<void>;
};

/** `onLost` hears of trouble that no request can be blamed for. */
export type OpenLink = (onLost: (failure: Failure) => void) => Link;

export const LARGEST_REPLY = 32 * 2 ** 20;
