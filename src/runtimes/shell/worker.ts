// The shell's worker.
import { expose } from 'comlink';
import { interpret } from './interpret';
import { isUnfinished } from './unfinished';

const api = { interpret, isUnfinished };

export type ShellWorker = typeof api;

expose(api);
