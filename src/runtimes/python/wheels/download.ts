// Gets the WebAssembly wheel that stands in for a compiled package, with the person's leave.
import { type Bytes, bytesOf, hashOf } from '../../../core/bytes';
import { Failure } from '../../../core/failure';
import type { Invocation } from '../../program';
import type { Installed } from './installed';
import { keepWheel, keptWheel, type Wheel } from './kept';
import { indexOffers, type Offer, pyodideOffer } from './sources';

type Context = Pick<Invocation, 'env' | 'work' | 'signal'>;

/** The installed version if any source has it, and else another. A failure's message is a clause that says why not. */
export async function wheelFor(wanted: Installed, context: Context): Promise<Wheel> {
  const { PIP_INDEX_URL: index = import.meta.env.LATHE_PIP_INDEX, PYODIDE_INDEX_URL: mirror } = context.env;
  // An index vouches for its own files, so what came from one is never used in place of another's.
  const key = JSON.stringify([wanted.name, wanted.version, index]);
  const kept = await keptWheel(key);
  if (kept) return kept;
  const wheel = await fetchWheel(wanted, context, index, mirror);
  await keepWheel(key, wheel);
  return wheel;
}

/** After the installed version comes Pyodide's, which is a release and is built to go with its others. */
async function fetchWheel(wanted: Installed, context: Context, index?: string, mirror?: string): Promise<Wheel> {
  const isWanted = (offer?: Offer) => offer?.version === wanted.version;
  let failure = new Failure('not_found', 'it has no WebAssembly wheel');
  const unlessUnreachable = (error: unknown) => {
    if (!(error instanceof Failure) || error.type !== 'not_found') throw error;
    failure = error;
    return undefined;
  };
  const bundled = await pyodideOffer(wanted.name, mirror);
  const fromPyodide = async () => {
    if (!bundled) return undefined;
    await askLeave(wanted, bundled.address, context);
    return checked(bundled, context).catch(unlessUnreachable);
  };
  const exact = isWanted(bundled) && (await fromPyodide());
  if (exact) return exact;
  const offers = index ? ((await offersOn(index, wanted, context).catch(unlessUnreachable)) ?? []) : [];
  const installed = offers.find(isWanted);
  const other = !installed && !isWanted(bundled) && (await fromPyodide());
  if (other) return other;
  const offer = installed ?? offers.at(-1);
  if (!offer) throw failure;
  return checked(offer, context);
}

async function offersOn(index: string, wanted: Installed, context: Context): Promise<Offer[]> {
  const page = `${index.replace(/\/$/, '')}/${wanted.name}/`;
  await askLeave(wanted, page, context);
  return indexOffers(page, new TextDecoder().decode(await download(page, context)));
}

async function askLeave({ name, version }: Installed, address: string, { work }: Context): Promise<void> {
  const { host } = new URL(address);
  const isAllowed = await work.person.allow({
    rule: `host:${host}`,
    title: `downloading ${name} from ${host}`,
    explanation: `The project's ${name} ${version} is machine code, which a browser cannot run. Lathe can fetch a build for the browser, check its hash, and keep it for offline use. Nothing in your folder changes.`,
    details: [{ label: 'Address', text: address }],
  });
  if (!isAllowed) throw new Failure('user_rejected', 'the download of its WebAssembly wheel was not allowed');
}

async function download(address: string, { signal }: Context): Promise<Bytes> {
  const options = { signal, credentials: 'omit', referrerPolicy: 'no-referrer' } as const;
  const response = await fetch(address, options).catch(() => undefined);
  if (response?.ok) return bytesOf(await response.blob());
  throw new Failure('not_found', `its WebAssembly wheel could not be fetched from ${new URL(address).host}`);
}

async function checked({ version, address, sha256 }: Offer, context: Context): Promise<Wheel> {
  const bytes = await download(address, context);
  if ((await hashOf(bytes)) === sha256) return { version, bytes };
  throw new Failure('security', `the wheel from ${new URL(address).host} does not have the hash that it should`);
}
