// What a program of the machine must ask for first: the network, or running at all where nothing confines it.
import { nameOf } from '../../core/path';
import type { Permission } from '../../core/question';

/** Set before any other command that needs the network. */
export const NETWORK_VARIABLE = 'LATHE_NETWORK';

const INSTALLS = [
  /^(npm|pnpm|yarn|bun) (-\S+ )*(i|in|install|ci|add|up|update|upgrade|dedupe|remove|rm|uninstall|create|dlx|view|info|outdated|audit|init [^-]\S*)( |$)/,
  /^yarn$|^(npx|bunx) (-y|--yes|(-\S+ )*(create-|\S+@))/,
  /^(pip[\d.]*|python[\d.]* -m pip|uv pip) (-\S+ )*(install|download|sync|compile)( |$)/,
  /^(uv|poetry|pdm|pipenv) (-\S+ )*(add|remove|sync|lock|install|update)( |$)/,
  /^go (get|install \S+@\S+|run \S+@\S+|mod (download|tidy|vendor))( |$)/,
  /^cargo (\+\S+ )?(add|fetch|update|vendor|generate-lockfile|search)( |$)/,
  /^(bundle|composer|deno) (install|add|update|require)( |$)|^mvnw? .*dependency:|^dotnet (restore|add)( |$)/,
];

export function wantsNetwork([program = '', ...args]: readonly string[], env: Record<string, string>): boolean {
  if (env[NETWORK_VARIABLE]) return env[NETWORK_VARIABLE] !== '0';
  const line = [nameOf(program), ...args].join(' ');
  return INSTALLS.some((pattern) => pattern.test(line)) && !/ (--offline|--help|--no-index)( |$)/.test(line);
}

/** How programs say that they found no network. */
export const LACKED_NETWORK =
  /EAI_AGAIN|ENOTFOUND|ENETUNREACH|network is unreachable|name resolution|could not resolve host|dial tcp|unknown host|offline mode|--offline was/i;

/** `line` is the program with its arguments, and `shown` adds its folder and the variables that were set for it. */
export const networkPermission = (line: string, shown: string): Permission => ({
  rule: `network:${shown}`,
  title: `the network for ${line.split(' ', 2).join(' ')}`,
  explanation:
    'This one command, with any install script that it runs, could reach any host and the services on this machine, and send them the project’s files. That cannot be undone. What it changes in the folder still comes to review.',
  details: [{ label: 'Command', text: shown }],
});

export const unconfinedPermission = (line: string, shown: string, why: string): Permission => ({
  rule: `unconfined:${shown}`,
  title: `running ${line.split(' ', 1)} unconfined`,
  explanation: `Commands are not confined, because ${why}. This one starts in a mirror, but it can do all that you can: read your keys, use the network, and change the real folder outside review and undo.`,
  details: [{ label: 'Command', text: shown }],
});
