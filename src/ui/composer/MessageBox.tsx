// The text area itself: Enter sends, the arrows recall earlier messages, and @ and / open a list of completions.
import { type ClipboardEvent, type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import { attachFile, attachText, isLongPaste } from '../../store/chat/attaching';
import type { Completion } from '../../store/chat/completions';
import { completionsFor, triggerAt } from '../../store/chat/completions';
import { setText, useUnsent } from '../../store/chat/composer';
import { earlierTexts } from '../../store/chat/turn';
import { useView } from '../../store/layout';
import { report } from '../../store/notices';
import { useLoaded } from '../kit/loaded';
import { takeOverEarlyBox } from './early-text';

const bringIntoView = (option: HTMLElement | null) => void option?.scrollIntoView({ block: 'nearest' });

export function MessageBox({ placeholder, onSend }: { placeholder: string; onSend(): void }) {
  const text = useUnsent((unsent) => unsent.text);
  const focusAsked = useView((view) => view.composerAsked);
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  /** The `@word` or `/word` that ends at the caret. */
  const [trigger, setTrigger] = useState('');
  const [active, setActive] = useState(0);
  const { value: fresh, latest } = useLoaded(completionsFor, trigger);
  const completions = (trigger && latest) || [];

  useEffect(() => {
    if (focusAsked >= 0) box.current?.focus();
  }, [focusAsked]);
  useEffect(() => takeOverEarlyBox(box.current as HTMLTextAreaElement), []);

  function complete({ insert }: Completion) {
    const area = box.current as HTMLTextAreaElement;
    area.setRangeText(`${insert} `, area.selectionStart - trigger.length, area.selectionStart, 'end');
    setText(area.value);
    setTrigger('');
  }

  /** Tab and Enter may come before the list has caught up with the typing. */
  async function accept(key: 'Tab' | 'Enter') {
    const chosen = (fresh ?? (await completionsFor(trigger).catch(() => [])))[active];
    if (useUnsent.getState().text !== text) return;
    if (chosen && (key === 'Tab' || chosen.insert !== trigger)) return complete(chosen);
    setTrigger('');
    if (key === 'Enter') onSend();
  }

  /** Only from an empty box or a recalled message, so that nothing typed is lost. */
  function recall(step: 1 | -1): boolean {
    const earlier = earlierTexts();
    const at = earlier.indexOf(text);
    const { selectionStart } = box.current as HTMLTextAreaElement;
    const atEdge = !(step === 1 ? text.slice(0, selectionStart) : text.slice(selectionStart)).includes('\n');
    if ((text && at < 0) || !atEdge || at + step >= earlier.length) return false;
    setText(earlier[at + step] ?? '');
    return true;
  }

  function handled({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
    if (nativeEvent.isComposing || nativeEvent.keyCode === 229 || shiftKey) return false;
    const chosen = completions[active];
    const step = key === 'ArrowUp' ? 1 : key === 'ArrowDown' ? -1 : 0;
    if (chosen && step) setActive((active - step + completions.length) % completions.length);
    else if (chosen && key === 'Escape') setTrigger('');
    else if (trigger && (key === 'Enter' || (key === 'Tab' && (chosen || !fresh)))) void accept(key);
    else if (step) return recall(step);
    else if (key === 'Enter') onSend();
    else return false;
    return true;
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    const pasted = event.clipboardData.getData('text/plain');
    if (isLongPaste(pasted)) {
      event.preventDefault();
      Promise.try(() => attachText('Pasted text', pasted)).catch(report);
    }
    // Text copied from a document often comes with a picture of itself.
    if (!files.length || types.includes('text/plain')) return;
    event.preventDefault();
    for (const file of files) attachFile(file).catch(report);
  }

  return (
    <>
      {completions.length > 0 && (
        <div id={listId} role="listbox" aria-label="Completions" className="popover completions">
          {completions.map((completion, at) => (
            <div
              key={completion.insert}
              id={`${listId}-${at}`}
              ref={at === active ? bringIntoView : undefined}
              role="option"
              tabIndex={-1}
              aria-selected={at === active}
              data-selected={at === active || undefined}
              className="list-row"
              onMouseDown={(event) => {
                event.preventDefault();
                complete(completion);
              }}
            >
              <span className="clip mono">{completion.label}</span>
              <span className="clip muted grow">{completion.description}</span>
            </div>
          ))}
        </div>
      )}
      <textarea
        ref={box}
        aria-label="Message"
        data-home
        aria-controls={completions.length ? listId : undefined}
        aria-activedescendant={completions.length ? `${listId}-${active}` : undefined}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setTrigger(triggerAt(target.value, target.selectionStart));
          setActive(0);
        }}
        onKeyDown={(event) => handled(event) && event.preventDefault()}
        onClick={() => setTrigger('')}
        onBlur={() => setTrigger('')}
        onPaste={onPaste}
      />
    </>
  );
}
