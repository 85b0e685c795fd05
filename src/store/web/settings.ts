// The person's choice of search and reader services.
import { DEFAULT_WEB_SETTINGS, type Endpoint, type Engine, type WebSettings } from '../../runtimes/web/settings';
import { sets } from '../executor';
import { keptForApp } from '../kept';

export { ENGINES, type Engine } from '../../runtimes/web/settings';

export const webApi = sets.web;

export const useWebSettings = keptForApp<WebSettings>('web', DEFAULT_WEB_SETTINGS);

export const chooseEngine = (engine: Engine): void => useWebSettings.setState({ engine });

export const changeEndpoint = (change: Partial<Endpoint>): void =>
  useWebSettings.setState(({ engine, endpoints }) => ({
    endpoints: { ...endpoints, [engine]: { ...endpoints[engine], ...change } },
  }));

export const changeReader = (change: Partial<WebSettings['reader']>): void =>
  useWebSettings.setState(({ reader }) => ({ reader: { ...reader, ...change } }));

/** Resolves to the number of results for a fixed word. It runs on the page, so it works before a folder is open. */
export async function trySearch(): Promise<number> {
  const { search } = await import('../../runtimes/web/search');
  return (await search('lathe', useWebSettings.getState(), new AbortController().signal)).length;
}
