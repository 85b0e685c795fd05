// What a page logged and threw, and which of its requests failed.
import { ChevronDown, ChevronUp } from 'lucide-react';
import { createElement } from 'react';
import { formatCount, plural } from '../../core/format';
import { isProblem, type LogEntry } from '../../core/preview';
import { usePreview } from '../../store/preview/panel';
import { Button } from '../kit/Button';
import { LevelIcon } from '../kit/status';
import { type OpenSource, SourceLink } from './PageNotices';

const ICONS = { log: 'info', warning: 'warning', error: 'error', request: 'error' } as const;

export function PageConsole({ log, title, onOpen }: { log: LogEntry[]; title: string; onOpen: OpenSource }) {
  const isOpen = usePreview((state) => state.showsConsole);
  const errors = log.filter(isProblem).length;
  const warnings = log.filter(({ level }) => level === 'warning').length;
  const row = (entry: LogEntry, key: number) =>
    createElement(
      'li',
      { key },
      <LevelIcon level={ICONS[entry.level]} />,
      <span className="grow mono">{entry.text}</span>,
      entry.count > 1 && <span className="badge">{formatCount(entry.count)} times</span>,
      <SourceLink place={entry} onOpen={onOpen} />,
    );
  return (
    <div className="page-console">
      <Button
        variant="quiet"
        icon={isOpen ? ChevronDown : ChevronUp}
        aria-expanded={isOpen}
        onPress={() => usePreview.setState({ showsConsole: !isOpen })}
      >
        Console
        {errors > 0 && <span className="badge error">{plural(errors, 'error')}</span>}
        {warnings > 0 && <span className="badge warning">{plural(warnings, 'warning')}</span>}
      </Button>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        <section aria-label={title} tabIndex={0}>
          {log.length ? <ul className="plain-list">{log.map(row)}</ul> : <p className="muted">Nothing was logged.</p>}
        </section>
      )}
    </div>
  );
}
