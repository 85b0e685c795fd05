// A block of code, plain at once and coloured when its grammar has loaded.
import { createElement, useEffect, useState } from 'react';
import { CopyButton } from '../kit/Copy';
import './code.css';
import type { Piece } from './highlight';

const LONGEST_COLOURED = 20_000;
/** Some grammars take quadratic time in a line. */
const LONGEST_LINE = 1000;

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  const [coloured, setColoured] = useState<{ code: string; pieces: Piece[] }>();
  useEffect(() => {
    if (!language || code.length > LONGEST_COLOURED) return;
    if (code.split('\n').some((line) => line.length > LONGEST_LINE)) return;
    let wanted = true;
    import('./highlight')
      .then(({ highlight }) => highlight(code, language))
      .then((pieces) => wanted && pieces && setColoured({ code, pieces }))
      .catch(() => {}); // Plain code is still readable.
    return () => {
      wanted = false;
    };
  }, [code, language]);

  // While a reply streams, the part that is already coloured stays so.
  const known = coloured && code.startsWith(coloured.code) ? coloured : { code: '', pieces: [] };
  const spans = known.pieces.map(({ text, kind }, key) =>
    kind ? createElement('span', { key, className: `token-${kind}` }, text) : text,
  );
  return (
    <div className="code-block">
      <pre>
        <code>
          {spans}
          {code.slice(known.code.length)}
        </code>
      </pre>
      <CopyButton text={code} label="Copy code" />
    </div>
  );
}
