// Whether the person is in the middle of typing. A dialog that opened by itself just then would swallow their keys.
import { useEffect, useState } from 'react';

const PAUSE_MS = 1000;

export function useIsTyping(): boolean {
  const [isTyping, setIsTyping] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const end = () => setIsTyping(false);
    const onKey = ({ key, ctrlKey, metaKey, isComposing, target }: KeyboardEvent) => {
      const field = target instanceof Element && target.closest('textarea, input, .monaco-editor');
      if (!field || field.closest('[role=dialog]')) return;
      // Outside the editor, Enter sends what was typed, and the dialog may be the answer.
      if (key === 'Enter' && !isComposing && !field.closest('.monaco-editor')) return end();
      const writes = key.length === 1 || key === 'Backspace' || key === 'Enter' || isComposing;
      if (!writes || ctrlKey || metaKey) return;
      setIsTyping(true);
      clearTimeout(timer);
      timer = setTimeout(end, PAUSE_MS);
    };
    const listening = new AbortController();
    addEventListener('keydown', onKey, { capture: true, signal: listening.signal });
    addEventListener('click', end, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isTyping;
}
