// Which of the runner's variables a command gets. They are listed by name, since a secret can be called anything.
import path from 'node:path';

const FOR_TOOLS = new RegExp(
  `^(${`
    LANG LANGUAGE LC_\\w+ TZ USER LOGNAME SHELL
    GO(ROOT|PATH|BIN|FLAGS|PROXY|SUMDB|PRIVATE|NOSUMDB|NOPROXY|TOOLCHAIN|MODCACHE|EXPERIMENT) CGO_\\w+
    CARGO_HOME RUSTUP_(HOME|TOOLCHAIN|AUTO_INSTALL) RUST_BACKTRACE RUSTFLAGS
    (JAVA|MAVEN|M2|GRADLE|ANDROID|VOLTA|PNPM|GEM)_HOME (PYENV|RBENV|DOTNET)_ROOT PYENV_VERSION CONDA_PREFIX
    (NVM|ASDF|ASDF_DATA|SDKMAN|FNM|DEVELOPER)_DIR COREPACK_(NPM_REGISTRY|ENABLE_\\w+|INTEGRITY_KEYS)
    CC CXX (C|CXX|CPP|LD)FLAGS (LD_LIBRARY|LIBRARY|PKG_CONFIG)_PATH CPATH SDKROOT NIX_(CC|CFLAGS|LDFLAGS|BINTOOLS)\\w*
    (PIP|UV)_((EXTRA_)?INDEX_URL|DEFAULT_INDEX|FIND_LINKS|CERT|TRUSTED_HOST|DISABLE_PIP_VERSION_CHECK) NPM_CONFIG_REGISTRY
    (NIX_)?SSL_CERT_(FILE|DIR) NODE_EXTRA_CA_CERTS (REQUESTS|CURL)_CA_BUNDLE GIT_SSL_CAINFO (HTTPS?|ALL|NO)_PROXY
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE (LOCAL)?APPDATA PROGRAM(FILES|DATA) TE?MP
  `
    .trim()
    .split(/\s+/)
    .join('|')})$`,
  'i',
);

/** Takes the name and password out of every address. */
export const withoutLogin = (text: string): string => text.replace(/(\bhttps?:\/\/)[^\s/]*@/gi, '$1');

/** The person's own PATH. `npm start` puts Lathe's packages and its own helpers before that. */
export function searchPath(): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const lastOfNpm = process.env.npm_lifecycle_event ? folders.findIndex((one) => one.endsWith('node-gyp-bin')) : -1;
  const absolute = folders.slice(lastOfNpm + 1).filter((folder) => path.isAbsolute(folder));
  return [...new Set(absolute.map((folder) => path.resolve(folder)))];
}

/** All of the person's variables, as their own terminal has them. */
export function ownEnvironment(): Record<string, string> {
  const isOfNpm = (name: string) => process.env.npm_lifecycle_event && /^(npm_|INIT_CWD$)/.test(name);
  const own = Object.entries(process.env).filter(([name]) => !isOfNpm(name) && name.toUpperCase() !== 'PATH');
  return {
    ...Object.fromEntries(own.map(([name, value = '']) => [name, value])),
    PATH: searchPath().join(path.delimiter),
  };
}

/** Only what tells toolchains where things are. */
export function toolEnvironment(): Record<string, string> {
  const listed = Object.entries(ownEnvironment()).filter(([name]) => FOR_TOOLS.test(name));
  return Object.fromEntries(listed.map(([name, value]) => [name, withoutLogin(value)]));
}
