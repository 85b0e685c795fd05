// What passes between the runner and a keeper, over Node's channel between a parent and its child.

export type Command = { argv: string[]; cwd: string; env: Record<string, string> };

export type ToKeeper =
  /** `isEnclosed`: the command has a network and processes of its own, which end with the keeper. */
  | { type: 'run'; command: Command; isEnclosed: boolean }
  /** Report the ports on which the command listens. */
  | { type: 'watch' }
  /** Listen on these ports, which are other commands'. */
  | { type: 'offer'; ports: number[] }
  | { type: 'connect'; port: number; id: number };

/** Sockets only ever travel outwards: one of the machine's own could be connected to anywhere from inside. */
export type FromKeeper =
  | { type: 'listening'; ports: number[] }
  /** With a socket, unless the connection was refused. */
  | { type: 'connected'; id: number }
  /** With a socket, from a port that was offered. */
  | { type: 'accepted'; port: number };
