// The lines of a unified diff, coloured by their sign.
import { createElement } from 'react';
import './cards.css';

export const DiffLines = ({ lines }: { lines: readonly string[] }) => (
  <pre className="small-diff">
    {lines.map((line, key) => createElement('span', { key, 'data-sign': line[0] }, `${line}\n`))}
  </pre>
);
