// Keeps the executor's copy of the git settings the same as the page's.
import { proxy } from 'comlink';
import type { GitSettings } from '../../runtimes/git/host';
import { sets } from '../executor';
import { report } from '../notices';
import { useFolderGitSettings, useGitSettings } from './settings';

export default function start(): void {
  const api = sets.git;
  const configure = () =>
    api.configure({ ...useGitSettings.getState(), ...useFolderGitSettings.getState() }).catch(report);
  useGitSettings.subscribe(configure);
  useFolderGitSettings.subscribe(configure);
  configure();
  const keep = (settings: Partial<GitSettings>) => useGitSettings.setState(settings);
  api.connect(document.baseURI, proxy(keep)).catch(report);
}
