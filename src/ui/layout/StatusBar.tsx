// The line at the bottom: work in the background, and whether the app works offline.
import { CircleCheck, Keyboard, Search } from 'lucide-react';
import { formatCount } from '../../core/format';
import { useOffline } from '../../store/app/offline';
import { showOverlay } from '../../store/layout';
import { useSearchProgress } from '../../store/search/search';
import { Button } from '../kit/Button';
import { WriteProgress } from '../review/WriteProgress';
import { RunnerStatus } from '../runner/RunnerStatus';

export function StatusBar() {
  const ready = useOffline((offline) => offline.ready);
  return (
    <footer className="status-bar">
      <WriteProgress />
      <SearchProgress />
      <span className="grow" />
      <RunnerStatus />
      {ready && (
        <span className="row">
          <CircleCheck />
          Works offline
        </span>
      )}
      <Button variant="quiet" icon={Keyboard} onPress={() => showOverlay('shortcuts')}>
        Shortcuts
      </Button>
    </footer>
  );
}

function SearchProgress() {
  const { state, done, total } = useSearchProgress();
  if (state === 'full')
    return <span className="clip">This folder is larger than the search cache, so searches are slower</span>;
  if (state !== 'filling' || !total) return null;
  return (
    <span className="row">
      <Search />
      Reading for search: {formatCount(done)} of {formatCount(total)} files
    </span>
  );
}
