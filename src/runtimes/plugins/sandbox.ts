// Opens the sandbox in which plugins load and run. Each load and each call has its own.
import type { Files } from '../../core/files';
import { filesWithLinks } from '../links/linked';
import { nodeServices } from '../node/services';
import { openSandbox, type Sandbox } from '../sandbox/sandbox';
import { keepSpares } from '../sandbox/spares';
import type { PluginGuest } from './guest/main';
import code from './guest/main.ts?guest';

const spares = keepSpares(() => openSandbox<PluginGuest>({ code }), 'on close');

type Options = { services?: object; print?(text: string): void };

export function openPluginSandbox(machine: Files, { services, print }: Options = {}): Promise<Sandbox<PluginGuest>> {
  const decoder = new TextDecoder();
  const node = nodeServices(filesWithLinks(machine), (_, bytes) => print?.(decoder.decode(bytes, { stream: true })));
  return spares.take({ services: { ...node, ...services } });
}
