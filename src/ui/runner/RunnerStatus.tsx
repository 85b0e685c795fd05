// The runner in the status bar: its connection, a copy that is under way, open ports, and the offer of an install.
import { ExternalLink, ShieldCheck, TriangleAlert, Wrench } from 'lucide-react';
import { formatCount } from '../../core/format';
import { showSettings } from '../../store/layout';
import { cancelCopy, useRunner } from '../../store/runner/runner';
import { Button } from '../kit/Button';
import { Spinner } from '../kit/status';
import { InstallOffer } from './InstallOffer';
import { wordsFor } from './words';

const ICONS = { info: Wrench, ok: ShieldCheck, warning: TriangleAlert, error: TriangleAlert };

export function RunnerStatus() {
  const { connection, copying, ports } = useRunner();
  const { level, short } = wordsFor(connection);
  return (
    <>
      {copying && (
        <span className="row" role="status">
          <Spinner />
          <span className="clip">
            Copying to the mirror: {formatCount(copying.done)} of {formatCount(copying.total)} files
          </span>
          <Button variant="quiet" aria-label="Cancel the copy" onPress={cancelCopy}>
            Cancel
          </Button>
        </span>
      )}
      <InstallOffer />
      {ports.slice(0, 3).map(({ url, command }) => (
        <a key={url} className="button quiet" href={url} target="_blank" rel="noreferrer" title={command}>
          <ExternalLink />
          {new URL(url).host}
        </a>
      ))}
      <Button variant="quiet" icon={ICONS[level]} onPress={() => showSettings('runner')}>
        {short}
      </Button>
    </>
  );
}
