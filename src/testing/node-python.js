// Importing this lets unit tests run Python: it serves the assets from disk, as the app's server would.
import fs from 'node:fs';
import { fetchWheels } from '../tooling/python-assets.js';
import './node-sandbox.js';

const warning = await fetchWheels();
if (warning) throw new Error(warning);

const { fetch } = globalThis;
globalThis.fetch = async (address, ...rest) => {
  const asset = /\/(node_modules\/[^?]*)/.exec(address)?.[1];
  return asset ? new Response(fs.readFileSync(asset)) : fetch(address, ...rest);
};
