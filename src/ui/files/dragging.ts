// Dragging a row of a tree onto another.
import { type DragEvent, useRef, useState } from 'react';

/** How long the pointer rests on a closed folder before that opens. */
const LINGER_MS = 700;

const ROW_TYPE = 'application/x-lathe-row';

export type Dragging<One> = {
  canDrag(row: One): boolean;
  /** The key of the row that would take `dragged`, `''` for the tree itself, or null if it cannot be dropped here. */
  targetOf(dragged: One, over: One | undefined): string | null;
  onDrop(dragged: One, over: One | undefined): void;
};

type Rows<One> = { rowAt(event: DragEvent): One | undefined; onStart(row: One): void; onLinger(row: One): void };

/** `handlers` go on the element that holds the rows. */
export function useDragging<One extends { key: string }>(dragging: Dragging<One> | undefined, rows: Rows<One>) {
  const [target, setTarget] = useState<string | null>(null);
  const dragged = useRef<One>(undefined);
  const resting = useRef<{ key?: string; since: number }>({ since: 0 });

  function onDragStart(event: DragEvent) {
    dragged.current = rows.rowAt(event);
    if (!dragged.current) return;
    event.dataTransfer.setData(ROW_TYPE, dragged.current.key);
    event.dataTransfer.effectAllowed = 'move';
    rows.onStart(dragged.current);
  }

  function onDragOver(event: DragEvent) {
    if (!dragging || !dragged.current) return;
    const over = rows.rowAt(event);
    if (over?.key !== resting.current.key) resting.current = { key: over?.key, since: event.timeStamp };
    else if (over && event.timeStamp - resting.current.since > LINGER_MS) rows.onLinger(over);
    const key = dragging.targetOf(dragged.current, over);
    setTarget(key);
    if (key !== null) event.preventDefault();
  }

  function onDragEnd() {
    dragged.current = undefined;
    resting.current = { since: 0 };
    setTarget(null);
  }

  function onDrop(event: DragEvent) {
    if (dragged.current) dragging?.onDrop(dragged.current, rows.rowAt(event));
    onDragEnd();
  }

  const onDragLeave = () => setTarget(null);
  return { target, handlers: { onDragStart, onDragEnter: onDragOver, onDragOver, onDragLeave, onDragEnd, onDrop } };
}
