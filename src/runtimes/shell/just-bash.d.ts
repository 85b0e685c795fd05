// What src/tooling/just-bash-patch.js adds to just-bash.
import type { CommandNode, PipelineNode, ScriptNode } from 'just-bash';
import type { State } from './internals';

declare module 'just-bash/browser' {
  /** There is one for the line, and one more for each shell that a command such as `xargs` starts. */
  export class Interpreter {
    constructor(options: object, state: State);
    ctx: {
      state: State;
      execFn(
        script: string,
        options?: { cwd?: string; env?: Record<string, string>; replaceEnv?: boolean },
        counted?: boolean,
      ): Promise<ExecResult>;
    };
    buildExportedEnv(): Record<string, string>;
    executeScript(script: ScriptNode): Promise<ExecResult>;
    executePipeline(pipeline: PipelineNode): Promise<ExecResult>;
    executeCommand(command: CommandNode, ...rest: unknown[]): Promise<ExecResult>;
    /** After expansion and before redirection. `stdin` has one character for each byte. */
    runCommand(name: string, args: string[], quoted: boolean[], stdin: string, ...rest: unknown[]): Promise<ExecResult>;
    executeUserScript(path: string, args: string[], stdin?: string): Promise<ExecResult>;
  }

  /** Sets how text becomes bytes and back, in pipes and redirections. */
  export function setPipeCodec(codec: { encode(text: string): Uint8Array; decode(bytes: Uint8Array): string }): void;
}
