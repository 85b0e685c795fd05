// Gives the agent its view of a Draft handle.
import type { Ports } from '../agent/ports';
import type { Catalogue } from '../core/tool';
import type { DraftHandle } from './ports';

export const toolPorts = (handle: DraftHandle, catalogue: () => Catalogue): Pick<Ports, 'tools' | 'project'> => ({
  tools: {
    catalogue,
    prepare: (calls) => handle.prepare(calls),
    run: (callId, call, options) => handle.run(callId, call, options),
    lateRemarks: () => handle.lateRemarks(),
    cancel: (callId) => void handle.cancel(callId),
  },
  project: {
    instructions: (characters) => handle.instructions(characters),
    folderRules: (paths, characters) => handle.folderRules(paths, characters),
    map: (characters) => handle.projectMap(characters),
    testCommand: () => handle.testCommand(),
  },
});
