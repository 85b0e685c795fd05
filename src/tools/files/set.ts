// The tools that read, list and change files.
import type { ToolSet } from '../set';
import { createFile } from './create-file';
import { deleteFile } from './delete-file';
import { editFile } from './edit-file';
import { listFiles } from './list-files';
import { moveFile } from './move-file';
import { readFile } from './read-file';
import { writeFile } from './write-file';

export function filesSet() {
  return {
    name: 'files',
    summary: 'create, delete and move files',
    tools: [readFile, listFiles, editFile, createFile, writeFile, deleteFile, moveFile],
  } satisfies ToolSet;
}
