// The Preview panel: a page made from the files, or one that a dev server serves.
import { FILES, useSource } from '../../store/preview/panel';
import { useDevServers } from '../../store/preview/servers';
import { Button } from '../kit/Button';
import { Select } from '../kit/fields';
import { Notice } from '../kit/status';
import { DraftPage } from './DraftPage';
import { ServerPage } from './ServerPage';
import './preview.css';

const choose = (source: string) => useSource.setState({ source });

export default function PreviewPanel() {
  const servers = useDevServers();
  const { source } = useSource();
  const server = servers.find(({ url }) => url === source);

  const options = [
    { value: FILES, label: 'Files' },
    ...servers.map(({ url, port }) => ({ value: url, label: `Port ${port}` })),
  ];
  const sources = servers.length > 0 && (
    <Select label="Source" hideLabel quiet value={server?.url ?? FILES} options={options} onChange={choose} />
  );
  if (server) return <ServerPage key={server.url} server={server} sources={sources} />;

  // Only a click shows it, since such a page is not kept from other hosts.
  const [offered] = source === FILES ? [] : servers;
  const offer = offered && (
    <div className="page-notices">
      <Notice action={<Button onPress={() => choose(offered.url)}>Show port {offered.port}</Button>}>
        A server is running. Its page is not kept from other hosts.
      </Notice>
    </div>
  );
  return <DraftPage sources={sources} offer={offer} />;
}
