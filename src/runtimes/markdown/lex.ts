// Markdown as tokens.
import { Lexer, type Token } from 'marked';

/** Quotes or lists nested this deep would overflow the stack when they are drawn. */
const TOO_DEEP = /^(?: *(?:>|[-*+] |\d+\. )){30}|^ {120,}[-*+] /m;

/** Null for text that is better shown as it is. */
export function lexMarkdown(text: string): Token[] | null {
  try {
    return TOO_DEEP.test(text) ? null : Lexer.lex(text);
  } catch {
    return null;
  }
}
