// What the program printed, and a line on which to evaluate expressions in the chosen frame.
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { evaluate, type RunView } from '../../store/debug/debug';

/** The children say why the program is paused. */
type Props = { entries: RunView['console']; canEvaluate: boolean; children: ReactNode };

export function Console({ entries, canEvaluate, children }: Props) {
  const [text, setText] = useState('');
  /** How many questions back the arrow keys have gone. */
  const [back, setBack] = useState(0);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter' && canEvaluate && text.trim()) {
      evaluate(text);
      setText('');
      setBack(0);
    } else if (event.key === 'ArrowUp' || event.key === 'ArrowDown') {
      event.preventDefault();
      const asked = entries.filter(({ kind }) => kind === 'question');
      const next = Math.max(0, Math.min(asked.length, back + (event.key === 'ArrowUp' ? 1 : -1)));
      setBack(next);
      setText(asked[asked.length - next]?.text ?? '');
    }
  }

  return (
    <section className="debug-column debug-console" aria-label="Console">
      <h3>Console</h3>
      {children && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section className="debug-detail" aria-label="Why it paused" tabIndex={0}>
          {children}
        </section>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="scroll" role="log" aria-label="Output" tabIndex={0}>
        <div>
          {entries.map((entry) => (
            <pre key={entry.id} data-kind={entry.kind}>
              {entry.text}
            </pre>
          ))}
        </div>
      </div>
      <input
        className="input mono"
        aria-label="Expression"
        placeholder={canEvaluate ? 'Evaluate an expression' : 'Evaluate while paused'}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
    </section>
  );
}
