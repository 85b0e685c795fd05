// A dev server's page in the Preview panel. It loads by its own address, so Lathe sees nothing of what it does.
import { ExternalLink, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { usePreview } from '../../store/preview/panel';
import { type DevServer, originForFrame } from '../../store/preview/servers';
import { IconButton } from '../kit/Button';
import { useLoaded } from '../kit/loaded';
import { Loading } from '../kit/status';
import { Address } from './Address';
import { Stage } from './Stage';
import { Widths } from './Widths';

/** An isolated page may frame only what has no cookies and empty storage. React's types lack the attribute. */
const WITHOUT_CREDENTIALS = { credentialless: true };

export function ServerPage({ server, sources }: { server: DevServer; sources: ReactNode }) {
  const width = usePreview((state) => state.width);
  const { value: origin } = useLoaded(originForFrame, server.url);
  const [{ path, loads }, setPlace] = useState({ path: '/', loads: 0 });
  const go = (typed: string) => setPlace({ path: typed.replace(/^(https?:\/\/[^/]*)?\/*/, '/'), loads: loads + 1 });
  const frame = origin && (
    <iframe
      key={loads}
      {...WITHOUT_CREDENTIALS}
      className="server-page"
      title={`The page at port ${server.port}`}
      sandbox="allow-scripts allow-same-origin allow-forms"
      src={origin + path}
    />
  );
  return (
    <>
      <div className="toolbar page-bar">
        {sources}
        <IconButton icon={RotateCw} label="Reload" onPress={() => go(path)} />
        <Address address={path} onGo={go} />
        <IconButton
          icon={ExternalLink}
          label="Open in a new tab"
          onPress={() => window.open(new URL(server.url).origin + path, '_blank', 'noreferrer')}
        />
        <Widths />
      </div>
      <Stage width={width} frame={frame}>
        {!origin && <Loading>Waiting for {server.command}…</Loading>}
      </Stage>
    </>
  );
}
