// Short ways to write tool calls and file contents.

export const read = (path, more) => ['read_file', { path, ...more }];

export const edit = (path, old_content, new_content, more) => [
  'edit_file',
  { path, old_content, new_content, ...more },
];

export const write = (path, content, more) => ['write_file', { path, content, ...more }];

export const shell = (command, more) => ['run_terminal', { command, ...more }];

/** "line 1\n" to "line n\n". */
export const lines = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join('');
