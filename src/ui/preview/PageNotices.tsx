// Above a page: why it is not up to date, and which hosts it was kept from.
import { createElement } from 'react';
import type { Path } from '../../core/path';
import { type PageState, placeOf, type SourceLine } from '../../core/preview';
import { allowHost } from '../../store/preview/hosts';
import { Button } from '../kit/Button';
import { Notice } from '../kit/status';

export type OpenSource = (path: Path, line?: number) => void;

export function SourceLink({ place, onOpen }: { place: Partial<SourceLine>; onOpen: OpenSource }) {
  const { path, line } = place;
  if (!path) return null;
  return (
    <button type="button" className="link mono" onClick={() => onOpen(path, line)}>
      {placeOf(place)}
    </button>
  );
}

export function PageNotices({ page, onOpen }: { page: PageState; onOpen: OpenSource }) {
  const { faults, isShown, blockedHosts } = page;
  if (!faults.length && !blockedHosts.length) return null;
  return (
    <div className="page-notices">
      {faults.length > 0 && (
        <Notice level="error">
          {faults.map((fault, key) =>
            createElement('p', { key }, <SourceLink place={fault} onOpen={onOpen} />, fault.path && ' ', fault.text),
          )}
          {isShown && <p className="muted">Below is the last page that worked.</p>}
        </Notice>
      )}
      {blockedHosts.length > 0 && (
        <Notice level="warning">
          <p>The page was kept from other hosts. One that you allow can be sent anything that the page reads.</p>
          <div className="row wrap">
            {blockedHosts.map((host) => (
              <Button key={host} onPress={() => allowHost(host)}>
                Allow {host}
              </Button>
            ))}
          </div>
        </Notice>
      )}
    </div>
  );
}
