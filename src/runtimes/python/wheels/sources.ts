// Where WebAssembly wheels are offered: in Pyodide's own distribution, and on pip's index.
import { nameOf } from '../../../core/path';

export type Offer = { version: string; address: string; sha256: string };

const catalogue = () => import('pyodide/pyodide-lock.json');

/** Its hashes come with the app, so this asks nobody. */
export async function pyodideOffer(name: string, mirror?: string): Promise<Offer | undefined> {
  const [{ packages }, { version }] = await Promise.all([catalogue(), import('pyodide/package.json')]);
  const listed = Object.hasOwn(packages, name) ? packages[name as keyof typeof packages] : undefined;
  if (!listed?.file_name.endsWith('wasm32.whl')) return undefined;
  const folder = mirror ?? `https://cdn.jsdelivr.net/pyodide/v${version}/full`;
  const address = `${folder.replace(/\/$/, '')}/${listed.file_name}`;
  return { version: listed.version, address, sha256: listed.sha256 };
}

/** `page` is a package's page on an index, whose links come oldest first. A wheel without a hash is no offer. */
export async function indexOffers(page: string, html: string): Promise<Offer[]> {
  const { info } = await catalogue();
  const python = `cp${info.python.split('.', 2).join('')}`;
  const ending = new RegExp(`-(${python}-${python}|cp\\d+-abi3)-pyemscripten_${info.abi_version}_wasm32\\.whl$`);
  return [...html.matchAll(/href="([^"#]+)#sha256=([\da-f]{64})"/g)].flatMap(([, link = '', sha256 = '']) => {
    const version = ending.test(link) && decodeURIComponent(nameOf(link)).split('-')[1];
    return version ? { version, sha256, address: new URL(link, page).href } : [];
  });
}
