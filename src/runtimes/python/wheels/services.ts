// What Python's sandbox may ask about compiled packages. It names only a module: the environment decides the rest.
import { messageOf } from '../../../core/failure';
import { absolute } from '../../node/tree';
import type { Invocation } from '../../program';
import type { WheelServices } from '../protocol';
import { wheelFor } from './download';
import { compiledPackages } from './installed';

export const wheelServices = (invocation: Invocation): WheelServices => ({
  compiledModules: async (folder) => [...(await compiledPackages(invocation.machine, pathOf(folder))).keys()],
  async wheelFor(folder, module) {
    const wanted = (await compiledPackages(invocation.machine, pathOf(folder))).get(module);
    if (!wanted) return { reason: 'it is not installed' };
    try {
      const { version, bytes } = await wheelFor(wanted, invocation);
      const difference = `${wanted.name} is ${version} in the tab and ${wanted.version} in the environment`;
      return { bytes, difference: version === wanted.version ? '' : difference };
    } catch (error) {
      return { reason: messageOf(error) };
    }
  },
});

const pathOf = (folder: string) => absolute('/', String(folder));
