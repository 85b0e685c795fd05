// The folder's errors and warnings, with a filter.
import { CircleCheck, CircleHelp, RefreshCw, SearchX, Square } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { plural } from '../../core/format';
import { checkFolder, followProblems, type Problem, stopChecking, useProblems } from '../../store/problems/problems';
import { IconButton } from '../kit/Button';
import { Checkbox, TextField } from '../kit/fields';
import { Empty, Loading, Notice, Spinner } from '../kit/status';
import { ProblemList } from './ProblemList';
import './problems.css';

export default function Problems() {
  const { found, checking, failure } = useProblems();
  const [filter, setFilter] = useState('');
  const [withWarnings, setWithWarnings] = useState(true);
  useEffect(followProblems, []);
  const shown = useMemo(() => {
    const isWanted = ({ path, code, message, severity }: Problem) =>
      (withWarnings || severity === 'error') &&
      `${path} ${code} ${message}`.toLowerCase().includes(filter.toLowerCase());
    return found?.problems.filter(isWanted) ?? [];
  }, [found, filter, withWarnings]);
  const errors = found?.problems.filter(({ severity }) => severity === 'error').length ?? 0;
  const summary = found && [
    `${plural(errors, 'error')}, ${plural(found.problems.length - errors, 'warning')} in ${plural(found.checked, 'checked file')}`,
    ...(found.unchecked ? [`${plural(found.unchecked, 'file')} not checked`] : []),
  ];

  return (
    <div className="problems">
      <div className="toolbar">
        <TextField label="Filter problems" hideLabel placeholder="Filter" value={filter} onChange={setFilter} />
        <Checkbox checked={withWarnings} onChange={setWithWarnings}>
          Warnings
        </Checkbox>
        <span className="grow clip muted problems-summary" role="status">
          {summary?.join(' · ')}
        </span>
        {checking && <Spinner />}
        <IconButton
          icon={checking ? Square : RefreshCw}
          label={checking ? 'Stop checking' : 'Check again'}
          onPress={checking ? stopChecking : checkFolder}
        />
      </div>
      {failure && <Notice level="error">{failure}</Notice>}
      {found?.stopped && <Notice level="warning">The check was stopped, so this list is not complete.</Notice>}
      {found?.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {shown.length > 0 && <ProblemList problems={shown} />}
      {!found && checking && <Loading>Checking the folder…</Loading>}
      {found && !shown.length && <Nothing hidden={found.problems.length} {...found} />}
    </div>
  );
}

function Nothing({ hidden, checked, syntaxOnly }: { hidden: number; checked: number; syntaxOnly: number }) {
  if (hidden) {
    return (
      <Empty icon={SearchX} title="No problem matches">
        Clear the filter or show warnings to see {plural(hidden, 'problem')}.
      </Empty>
    );
  }
  return checked ? (
    <Empty icon={CircleCheck} title={checked > syntaxOnly ? 'No problems in the checked files' : 'No syntax errors'}>
      {syntaxOnly > 0 && `Only the syntax of ${plural(syntaxOnly, 'file')} could be checked. `}
      The list follows the files as they are saved.
    </Empty>
  ) : (
    <Empty icon={CircleHelp} title="Nothing was checked">
      Add source code, JSON, YAML, TOML or CSS, and its problems will show here.
    </Empty>
  );
}
