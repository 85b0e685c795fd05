// Node's built-in modules, by name.
import punycode from '@jspm/core/nodelibs/punycode';
import { StringDecoder } from 'string_decoder/lib/string_decoder.js';
import { networkModules } from '../network/modules';
import { assert, strict } from './assert';
import { asyncHooks } from './async-hooks';
import { buffer } from './buffer';
import { childProcess } from './child-process';
import { console } from './console';
import { crypto } from './crypto';
import { events } from './events';
import { fs, promises } from './fs';
import { constants } from './fs-entries';
import { path, win32 } from './path';
import { process } from './process';
import { readline, readlinePromises } from './readline';
import { stream, streamConsumers, webStreams } from './stream';
import { os, systemModules } from './system';
import { timerPromises, timers } from './timers';
import { querystring, url } from './url';
import { types, util } from './util';
import { vm } from './vm';
import { zlib } from './zlib';

/** The loader adds `module` and `test`, which depend on it. */
export const builtins: Record<string, unknown> = {
  ...Object.fromEntries(Object.entries(systemModules).map(([name, make]) => [name, make()])),
  ...{ assert, buffer, console, crypto, events, fs, path, process, punycode, querystring },
  ...{ readline, stream, timers, url, util, vm, zlib },
  ...networkModules,
  child_process: childProcess,
  'assert/strict': strict,
  async_hooks: asyncHooks,
  constants: { ...constants, ...os.constants.errno, ...os.constants.signals },
  'fs/promises': promises,
  'path/posix': path,
  'path/win32': win32,
  'readline/promises': readlinePromises,
  'stream/consumers': streamConsumers,
  'stream/promises': stream.promises,
  'stream/web': webStreams,
  string_decoder: { StringDecoder },
  'timers/promises': timerPromises,
  'util/types': types,
};

const ONLY_WITH_PREFIX = ['test', 'sqlite'];

/** The name with `node:` before it, if `specifier` is a built-in module. */
export function builtinId(specifier: string): string | undefined {
  const name = specifier.replace(/^node:/, '');
  const isKnown = Object.hasOwn(builtins, name) && (name !== specifier || !ONLY_WITH_PREFIX.includes(name));
  return isKnown ? `node:${name}` : undefined;
}
