// Keeps a component supplied with the tokens of its Markdown, which for long text come from a worker.
import { useEffect, useMemo, useState } from 'react';
import { type Lexed, lexApart, lexedStart } from '../../store/markdown';

/** While text streams in, the result may lag behind it: what it lacks is the end of `text`. */
export function useLexed(text: string): Lexed {
  const [isReading, setReading] = useState(false);
  // More is known each time that a reading ends.
  const lexed = useMemo(() => lexedStart(text), [text, isReading]);
  useEffect(() => {
    if (isReading || lexed.text.length === text.length) return;
    setReading(true);
    lexApart(text).then(() => setReading(false));
  }, [text, lexed, isReading]);
  return lexed;
}
