// The disposable worker that runs Ruff.
import init, { type Diagnostic, PositionEncoding, Workspace } from '@astral-sh/ruff-wasm-web';
import wasm from '@astral-sh/ruff-wasm-web/ruff_wasm_bg.wasm?url';
import { expose } from 'comlink';
import { messageOf } from '../../../core/failure';

let latest: { settings: string; linter: Workspace; refusal?: string } | undefined;

async function linterWith(settings: string) {
  await init({ module_or_path: wasm });
  if (latest?.settings !== settings) {
    latest?.linter.free();
    latest = { settings, ...linterFor(settings) };
  }
  return latest;
}

export const ruff = {
  /** `settings` is JSON. If Ruff refuses them it says why, and checks with its defaults. */
  async check(text: string, settings: string): Promise<{ diagnostics: Diagnostic[]; refusal?: string }> {
    const { linter, refusal } = await linterWith(settings);
    return { diagnostics: linter.check(text), refusal };
  },
  async format(text: string, settings: string): Promise<{ formatted?: string; fault?: string }> {
    const { linter, refusal } = await linterWith(settings);
    try {
      return refusal ? { fault: refusal } : { formatted: linter.format(text) };
    } catch (error) {
      return { fault: messageOf(error) };
    }
  },
};

function linterFor(settings: string) {
  try {
    return { linter: new Workspace(JSON.parse(settings), PositionEncoding.Utf16) };
  } catch (error) {
    return { linter: new Workspace({}, PositionEncoding.Utf16), refusal: messageOf(error) };
  }
}

expose(ruff);
