// Text in which each `path:line` opens that place in the editor.
import type { ReactNode } from 'react';
import { findPlaces } from '../../core/places';
import { openSavedLine } from '../../store/files/unsaved-lines';

const MOST_LINKS = 2000;

export function Linked({ text }: { text: string }) {
  const parts: ReactNode[] = [];
  let at = 0;
  for (const { start, end, path, line } of findPlaces(text).slice(0, MOST_LINKS)) {
    parts.push(
      text.slice(at, start),
      <button key={start} type="button" className="link" onClick={() => openSavedLine(path, line)}>
        {text.slice(start, end)}
      </button>,
    );
    at = end;
  }
  return [...parts, text.slice(at)];
}
