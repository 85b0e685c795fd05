// A list of problems of any length. A row opens its place, and its button offers the quick fixes.
import { Lightbulb } from 'lucide-react';
import { useMemo, useState } from 'react';
import { GridList, GridListItem, ListLayout, Virtualizer } from 'react-aria-components';
import { openSavedLine } from '../../store/files/unsaved-lines';
import { report } from '../../store/notices';
import { type Fix, fixesFor, type Problem, proposeFix } from '../../store/problems/problems';
import { IconButton } from '../kit/Button';
import { Menu } from '../kit/Menu';
import { LevelIcon } from '../kit/status';

const ROW = { rowHeight: 28 };

export function ProblemList({ problems }: { problems: readonly Problem[] }) {
  const items = useMemo(
    () => problems.map((problem, at) => ({ id: `${at} ${problem.path} ${problem.line}`, problem })),
    [problems],
  );
  return (
    <Virtualizer layout={ListLayout} layoutOptions={ROW}>
      <GridList aria-label="Problems found" className="problem-list" items={items}>
        {({ problem }) => <Row problem={problem} />}
      </GridList>
    </Virtualizer>
  );
}

function Row({ problem }: { problem: Problem }) {
  const { path, line, column, severity, code, message, syntax } = problem;
  const place = `${path}:${line}:${column}`;
  return (
    <GridListItem
      className="list-row"
      textValue={`${severity}: ${message} ${place}`}
      onAction={() => openSavedLine(path, line)}
    >
      <LevelIcon level={severity} />
      <span className="clip" title={message}>
        {message}
      </span>
      <span className="grow muted problem-code">{code}</span>
      <span className="clip muted problem-place" title={place}>
        {place}
      </span>
      {syntax ? <span className="problem-gap" /> : <Fixes problem={problem} />}
    </GridListItem>
  );
}

function Fixes({ problem }: { problem: Problem }) {
  const [fixes, setFixes] = useState<Fix[]>();
  const look = () => {
    setFixes(undefined);
    fixesFor(problem).then(setFixes, (error) => {
      setFixes([]);
      report(error);
    });
  };
  const entries = fixes?.length
    ? fixes.map((fix, at) => ({ id: String(at), label: fix.title, run: () => proposeFix(problem, fix) }))
    : [
        {
          label: fixes ? 'No quick fix: open the file' : 'Looking for fixes…',
          run: () => openSavedLine(problem.path, problem.line),
        },
      ];
  return (
    <Menu entries={entries}>
      <IconButton icon={Lightbulb} label="Quick fixes" onPressStart={look} />
    </Menu>
  );
}
