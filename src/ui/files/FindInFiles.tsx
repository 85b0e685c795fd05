// The Search panel: text in all the files of the folder.
import { CaseSensitive, Regex, ReplaceAll, Search, SearchX, WholeWord } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { formatCount, plural, someOf } from '../../core/format';
import { nameOf, type Path, parentOf } from '../../core/path';
import { ask, replaceAll, searchAgain, useFind } from '../../store/files/find';
import { lineInEditor } from '../../store/files/unsaved-lines';
import { openFile } from '../../store/layout';
import { report } from '../../store/notices';
import type { TextResults } from '../../store/search/search';
import { IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';
import { focusArea } from '../kit/focus';
import { Empty, Loading, Notice, Spinner } from '../kit/status';
import { Waiting } from '../review/Waiting';
import { type Row, Tree } from './Tree';

const SWITCHES = [
  ['matchCase', 'Match case', CaseSensitive],
  ['wholeWord', 'Whole words', WholeWord],
  ['regex', 'Regular expression', Regex],
] as const;

/** Characters shown ahead of a match, so that it stays in view in a narrow panel. */
const LEAD = 16;

type Line = TextResults['files'][number]['lines'][number];
type FoundRow = Row & { path: Path; count: number; line?: Line };

export default function FindInFiles() {
  const { query, results, searching, replacing, reviewId } = useFind();
  useEffect(() => void searchAgain().catch(report), []);
  return (
    <>
      <div className="find-form">
        <div className="row">
          <TextField
            label="Search in files"
            hideLabel
            placeholder="Search"
            className="grow"
            value={query.pattern}
            onChange={(pattern) => ask({ pattern })}
            onFocus={({ target }) => target instanceof HTMLInputElement && target.select()}
            onKeyDown={(event) =>
              event.key === 'ArrowDown' ? focusArea('.find-results') : event.continuePropagation()
            }
            isHome
          />
          {SWITCHES.map(([name, label, icon]) => (
            <IconButton
              key={name}
              {...{ icon, label }}
              aria-pressed={Boolean(query[name])}
              onPress={() => ask({ [name]: !query[name] })}
            />
          ))}
        </div>
        <Replace />
        <TextField
          label="Files to include"
          hideLabel
          placeholder="Files, as in src, !*.test.ts"
          value={query.globs ?? ''}
          onChange={(globs) => ask({ globs })}
        />
        <Waiting reviewId={reviewId}>Replace all waits for your review.</Waiting>
        {results?.failure && <Notice level="error">{results.failure.message}</Notice>}
        <p className="row muted" role="status">
          <span className="grow">{results && summaryOf(results)}</span>
          {(searching || replacing) && results && <Spinner />}
        </p>
      </div>
      {results?.count ? (
        <div className="find-results">
          <Results results={results} />
        </div>
      ) : results ? (
        !results.failure && (
          <Empty icon={SearchX} title="No matches">
            Files that git ignores are not searched.
          </Empty>
        )
      ) : searching && query.pattern ? (
        <Loading>Searching…</Loading>
      ) : (
        <Empty icon={Search} title="Search the folder">
          Type a word or a pattern.
        </Empty>
      )}
    </>
  );
}

function Replace() {
  const { query, results, replacement, replacing, reviewId } = useFind();
  const canReplace = Boolean(results?.count) && !results?.failure && !reviewId;
  const replace = () => canReplace && replaceAll().catch(report);
  return (
    <div className="row">
      <TextField
        label="Replace with"
        hideLabel
        placeholder={query.regex ? 'Replace, as in $1' : 'Replace'}
        className="grow"
        value={replacement}
        onChange={(typed) => useFind.setState({ replacement: typed })}
        onKeyDown={(event) =>
          event.key === 'Enter' && !event.nativeEvent.isComposing ? replace() : event.continuePropagation()
        }
      />
      <IconButton
        icon={ReplaceAll}
        label="Replace all"
        hint="Replace all, after a review (Enter)"
        isDisabled={!canReplace}
        isPending={replacing}
        onPress={replace}
      />
    </div>
  );
}

function summaryOf({ files, count, fileCount, secrets }: TextResults): string {
  const shown = files.reduce((sum, { lines }) => sum + lines.length, 0);
  const sentences = [
    count > 0 && `${plural(count, 'line')} in ${plural(fileCount, 'file')}.`,
    shown < count && `The first ${formatCount(shown)} are shown.`,
    secrets.length > 0 && `Secret files are left out: ${someOf(secrets, 2)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function Results({ results }: { results: TextResults }) {
  const [closed, setClosed] = useState<Path[]>([]);
  const [selected, setSelected] = useState<string>();
  const rows = useMemo(
    () =>
      results.files.flatMap(({ path, count, lines }): FoundRow[] => {
        const expanded = !closed.includes(path);
        const below = lines.map((line) => ({ key: `${path}:${line.number}`, name: '', level: 2, path, count, line }));
        return [{ key: path, name: nameOf(path), level: 1, expanded, path, count }, ...(expanded ? below : [])];
      }),
    [results, closed],
  );
  return (
    <Tree
      label="Matches"
      rows={rows}
      selected={selected}
      onExpand={({ path }, open) => setClosed(open ? closed.filter((other) => other !== path) : [...closed, path])}
      onOpen={({ key, path, line }) => {
        setSelected(key);
        const match = line?.match;
        openFile(
          path,
          line && lineInEditor(path, line.number),
          match && { column: match.column, length: match.to - match.from },
        );
      }}
    >
      {({ path, name, count, line }) =>
        line ? (
          <Match line={line} />
        ) : (
          <>
            <span className="file-name clip" title={path}>
              {name}
            </span>
            <span className="muted clip grow">{parentOf(path)}</span>
            <span className="badge">{formatCount(count)}</span>
          </>
        )
      }
    </Tree>
  );
}

function Match({ line: { number, text, match } }: { line: Line }) {
  const { from = 0, to = 0 } = match ?? {};
  const lead = text.slice(0, from).trimStart();
  return (
    <>
      <span className="clip grow found-line">
        {lead.length > LEAD ? `…${lead.slice(-LEAD)}` : lead}
        <mark>{text.slice(from, to)}</mark>
        {text.slice(to, to + 200)}
      </span>
      <span className="muted">{number}</span>
    </>
  );
}
