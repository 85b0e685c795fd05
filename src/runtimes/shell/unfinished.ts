// Whether what was typed at a prompt needs another line, as an open quote, loop or here-document does.
import { Bash } from 'just-bash/browser';
import { messageOf } from '../../core/failure';

const NEXT_LINE = 'lathe_next_line';

/** The parser is given one more line. The text is whole if that line is a command by itself, or was never reached. */
export function isUnfinished(text: string): boolean {
  try {
    return !`\n${new Bash().transform(`${text}\n${NEXT_LINE}`).script}`.endsWith(`\n${NEXT_LINE}`);
  } catch (error) {
    const { token } = error as { token?: { type: string; value: string } };
    return token?.type === 'EOF' || token?.value === NEXT_LINE || /unterminated|unexpected EOF/.test(messageOf(error));
  }
}
