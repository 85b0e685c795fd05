// The disposable worker that reads long Markdown. The lexer's cost grows faster than its input on odd text.
import { expose } from 'comlink';
import { lexMarkdown } from './lex';

export const lexer = { lexMarkdown };

expose(lexer);
