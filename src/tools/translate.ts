// Turns what a model has learnt to send to other agents' tools into the built-in call that does the same.
import { Failure } from '../core/failure';
import { isAbsolute, MOUNT, parsePath } from '../core/path';
import { shellWord } from '../core/shell-word';
import { refuseLeaks } from '../core/text/leaks';
import { FOLDER_NAMES, isRecord, takeArgument } from './arguments';
import type { Arguments } from './tool';

const BLOCK = /^[<-]{5,} SEARCH\n(.*?)^={5,}\n(.*?)^[>+]{5,} REPLACE$/gms;
const EDITOR_COMMAND = /^(view|create|str_replace|insert|undo_edit)$|\*\*\* Begin Patch/;
const OPERATIONS: Arguments = { create_file: 'Add', update_file: 'Update', delete_file: 'Delete' };

/** Words for the person or for the model itself, which no tool is expected to act on. */
const COMMENTARY =
  /^(description|explanation|reason(ing)?|justification|thoughts?|instructions?|summary|title|comment|purpose|task_?progress|requires_?approval|security_?risk|line_?count)$/i;

const isYes = (value: unknown) => /^(true|yes|1)$/i.test(String(value));
const isNo = (value: unknown) => /^(false|no|0)$/i.test(String(value));

/** Each changes `input`, and may return the name of another tool that is to get it. */
const TRANSLATIONS: Record<string, (input: Arguments, take: (names: string) => unknown) => string | undefined> = {
  edit_file(input, take) {
    const command = EDITOR_COMMAND.test(String(input.command)) ? take('command') : undefined;
    if (command === 'view') {
      input.or_folder = true;
      return 'read_file';
    }
    if (command === 'create') return 'write_file';
    if (command === 'undo_edit') throw new Failure('invalid', 'There is no undo. Reverse the edit with edit_file.');
    if (String(command).includes('*** Begin Patch')) input.patch = [command].flat().at(-1);
    if (input.old_content === undefined) input.after_line ??= take('insertline');
    if (Number(take('expectedreplacements')) > 1) input.replace_all = true;

    // As OpenAI's own apply_patch tool sends it.
    const { type, path, diff = '' } = (take('operation') ?? {}) as Arguments;
    if (Object.hasOwn(OPERATIONS, String(type))) input.patch = `*** ${OPERATIONS[String(type)]} File: ${path}\n${diff}`;
    const patch = String(input.patch ?? '');
    const blocks = [...patch.matchAll(BLOCK)];
    if (blocks.length && !patch.replace(BLOCK, '').trim()) {
      input.edits = blocks.map(([, old_content, new_content]) => ({ old_content, new_content }));
      input.patch = undefined;
    }
    return undefined;
  },

  write_file(input, take) {
    if (/^utf-?8$/i.test(String(input.encoding))) take('encoding');
    if (/^base64$/i.test(String(input.encoding))) {
      throw new Failure('invalid', 'write_file takes text. Decode the content, or use base64 -d in run_terminal.');
    }
    const mayOverwrite = take('overwrite');
    const appends = input.append || /^a(ppend)?$/i.test(String(input.mode));
    return isNo(mayOverwrite) && !appends && !input.old_string ? 'create_file' : undefined;
  },

  create_file: (_, take) => (isYes(take('overwrite')) ? 'write_file' : undefined),

  run_terminal(input, take) {
    const folder = take(`${FOLDER_NAMES} path`);
    const variables = Object.entries(isRecord(input.env) ? (take('env') as Arguments) : {});
    const steps = variables.map(([name, value]) => `export ${shellWord(`${name}=${value}`)}`);
    if (folder) steps.unshift(`cd ${shellWord(folderInShell(String(folder)))}`);
    const { command } = input;
    if (!steps.length || typeof command !== 'string' || !command.trim()) return undefined;
    // In a subshell, since both hold for this command alone. No part of it may run if the folder is missing.
    const start = steps.join(' && ');
    input.command = /[\n;|&#\\]/.test(command) ? `(${start} || exit\n${command}\n)` : `(${start} && ${command})`;
    return undefined;
  },

  grep(input, take) {
    if (isNo(take('casesensitive'))) input.ignore_case ??= true;
    if (isNo(take('isregex isregexp regex'))) input.literal ??= true;
    const excluded = [take('exclude excludepattern excludepatterns') || []].flat().map((glob) => `!${glob}`);
    if (excluded.length) input.glob = [input.glob || [], excluded].flat().join(',');
    return undefined;
  },

  git_commit(input) {
    const message = String(input.message ?? '');
    refuseLeaks('message.txt', message, { before: '', after: message });
    if (!isYes(input.amend)) return undefined;
    throw new Failure('invalid', 'git_commit only adds a commit. Use git commit --amend in run_terminal.');
  },
};

/** `given` is in the names of the built-in tool `name`, with the arguments that it does not know left in. */
export function translateCall(name: string, given: Arguments): { name: string; input: Arguments } {
  const input = { ...given };
  const take = (names: string) => takeArgument(input, names);
  if (isYes(take('dryrun'))) {
    throw new Failure('invalid', `${name} has no dry run, so nothing was done. The user reviews every change.`);
  }
  if (name !== 'run_terminal') joinFolder(input);
  const meant = TRANSLATIONS[name]?.(input, take) ?? name;
  return { name: meant, input: Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined)) };
}

const folderInShell = (given: string): string =>
  /^\/tmp(\/|$)/.test(given) ? given : `${MOUNT}/${parsePath(given)}`.replace(/\/$/, '');

/** Puts a folder that was given beside a path in front of it, unless the path starts there already. */
function joinFolder(input: Arguments): void {
  const names = ['path', 'file', 'program', 'from', 'to'].filter((name) => typeof input[name] === 'string');
  if (!names.length) return;
  const within = (folder: unknown, path: string) => {
    if (typeof folder !== 'string' || !folder || isAbsolute(path)) return path;
    const start = `${folder.replace(/[/\\]+$/, '')}/`;
    const bare = (text: string) => text.replace(/^(\.\/)+/, '');
    return `${bare(path)}/`.startsWith(bare(start)) ? path : start + path;
  };
  const folder = takeArgument(input, FOLDER_NAMES);
  for (const name of names) input[name] = within(folder, String(input[name]));
  if (typeof input.path !== 'string') return;
  const file = takeArgument(input, 'filename');
  if (typeof file === 'string' && !input.path.endsWith(file)) input.path = within(input.path, file);
}

/** The names of the arguments that `accepted` lacks, of those that say something. */
export const ignoredArguments = (given: Arguments, accepted: Arguments): string[] =>
  Object.keys(given).filter((name) => !(name in accepted) && !COMMENTARY.test(name) && String(given[name]) !== '');
