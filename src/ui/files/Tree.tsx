// A tree of any size: only the rows in view exist, and the keyboard moves through all of them.
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from 'react';
import { type Dragging, useDragging } from './dragging';
import './files.css';

const ROW_HEIGHT = 24;
const TYPING_PAUSE_MS = 700;

/** `level` counts from 1. Only a row with children has `expanded`. */
export type Row = { key: string; name: string; level: number; expanded?: boolean };

type Props<One> = {
  label: string;
  rows: One[];
  /** The key of the row to mark, and to scroll to when it appears. */
  selected?: string | null;
  onExpand(row: One, expanded: boolean): void;
  onOpen(row: One): void;
  /** The person has gone to a row, or clicked beside them all. */
  onPick?(row: One | undefined): void;
  dragging?: Dragging<One>;
  /** Keys that the tree has no use for. */
  onKey?(event: KeyboardEvent, row: One): void;
  onMenu?(row: One, at: { x: number; y: number }): void;
  children(row: One): ReactNode;
};

export function Tree<One extends Row>({
  label,
  rows,
  selected,
  onExpand,
  onOpen,
  onPick,
  dragging,
  onKey,
  onMenu,
  children,
}: Props<One>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const typed = useRef({ text: '', at: 0 });
  const [focusedKey, setFocusedKey] = useState(selected);
  const places = useMemo(() => new Map(rows.map(({ key }, at) => [key, at])), [rows]);
  // When the focused row goes, the one that takes its place has the focus.
  const [lastPlace, setLastPlace] = useState(0);
  const focused = places.get(focusedKey ?? '') ?? Math.max(0, Math.min(lastPlace, rows.length - 1));
  if (focused !== lastPlace) setLastPlace(focused);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    // The focused row must exist for a screen reader, wherever the tree is scrolled to.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), focused])].sort((a, b) => a - b),
  });

  const hasSelected = places.has(selected ?? '');
  // Not `places`: rows that come and go elsewhere must not scroll the tree.
  useEffect(() => show(places.get(selected ?? '')), [selected, hasSelected]);

  function show(at: number | undefined) {
    if (at === undefined) return;
    setFocusedKey(rows[at]?.key);
    list.scrollToIndex(at);
  }

  function focus(wanted: number | undefined) {
    if (wanted === undefined) return;
    const at = Math.max(0, Math.min(rows.length - 1, wanted));
    show(at);
    onPick?.(rows[at]);
  }

  // The dragged row takes the focus, which keeps it in the page while the tree scrolls.
  const drag = useDragging(dragging, {
    rowAt: (event) => rows[indexAt(event) ?? -1],
    onStart: (row) => setFocusedKey(row.key),
    onLinger: (row) => row.expanded === false && onExpand(row, true),
  });

  const activate = (row: One) => (row.expanded === undefined ? onOpen(row) : onExpand(row, !row.expanded));

  function seek({ key, timeStamp }: KeyboardEvent) {
    const text = (timeStamp - typed.current.at < TYPING_PAUSE_MS ? typed.current.text : '') + key.toLowerCase();
    typed.current = { text, at: timeStamp };
    const from = focused + (text.length > 1 ? 0 : 1);
    const found = [...rows.slice(from), ...rows].find(({ name }) => name.toLowerCase().startsWith(text));
    focus(found && places.get(found.key));
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[focused];
    if (!row) return;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT);
    const parent = () => rows.findLastIndex(({ level }, at) => at < focused && level < row.level);
    const actions: Record<string, () => void> = {
      ArrowDown: () => focus(focused + 1),
      ArrowUp: () => focus(focused - 1),
      PageDown: () => focus(focused + page),
      PageUp: () => focus(focused - page),
      Home: () => focus(0),
      End: () => focus(rows.length),
      ArrowRight: () => (row.expanded === false ? onExpand(row, true) : row.expanded && focus(focused + 1)),
      ArrowLeft: () => (row.expanded ? onExpand(row, false) : row.level > 1 && focus(parent())),
      Enter: () => activate(row),
      ' ': () => activate(row),
    };
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const action = plain && (actions[event.key] ?? (event.key.length === 1 && (() => seek(event))));
    if (!action) return onKey?.(event, row);
    event.preventDefault();
    if (event.key in actions) typed.current.text = ''; // What is typed next is a new name.
    action();
  }

  /** From the keyboard, the event's target is the tree itself. */
  function onContextMenu(event: MouseEvent) {
    const pointed = indexAt(event);
    const row = rows[pointed ?? focused];
    if (!row || !onMenu || (pointed === undefined && event.button === 2)) return;
    event.preventDefault();
    setFocusedKey(row.key);
    const box = pointed === undefined && document.getElementById(`${id}${focused}`)?.getBoundingClientRect();
    onMenu(row, box ? { x: box.left + 24, y: box.bottom } : { x: event.clientX, y: event.clientY });
  }

  function onClick(event: MouseEvent) {
    const row = rows[indexAt(event) ?? -1];
    onPick?.(row);
    if (!row) return;
    setFocusedKey(row.key);
    activate(row);
  }

  return (
    <div
      ref={scroller}
      role="tree"
      aria-label={label}
      aria-activedescendant={`${id}${focused}`}
      tabIndex={0}
      data-home
      className="tree scroll"
      data-drop={drag.target === '' || undefined}
      {...{ onKeyDown, onClick, onContextMenu }}
      {...drag.handlers}
    >
      <div role="presentation" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          if (!row) return null;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: the tree holds the focus, and names this row as active
            <div
              key={row.key}
              id={`${id}${index}`}
              role="treeitem"
              aria-level={row.level}
              aria-expanded={row.expanded}
              aria-selected={row.key === selected}
              data-index={index}
              data-active={index === focused || undefined}
              data-drop={row.key === drag.target || undefined}
              draggable={dragging?.canDrag(row)}
              className="tree-row"
              style={{ top: start, height: ROW_HEIGHT, paddingLeft: row.level * 12 - 6 }}
            >
              {row.expanded !== undefined && (row.expanded ? <ChevronDown /> : <ChevronRight />)}
              {children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function indexAt({ target }: MouseEvent): number | undefined {
  const index = target instanceof Element ? target.closest('[data-index]')?.getAttribute('data-index') : undefined;
  return index ? Number(index) : undefined;
}
