// Markdown as tokens.
import { Lexer, type MarkedToken, type Token } from 'marked';

/** Quotes or lists nested this deep would overflow the stack when they are drawn. */
const TOO_DEEP = /^(?: *(?:>|[-*+] |\d+\. )){30}|^ {120,}[-*+] /m;

/** The page draws an element for most tokens, and a table of 2 KB can have 100,000 cells. */
const MOST_TOKENS = 10_000;
/** A block of code has a button, and is coloured. */
const TOKENS_OF_CODE = 25;

/** Null for text that is better shown as it is. */
export function lexMarkdown(text: string): Token[] | null {
  try {
    return TOO_DEEP.test(text) ? null : withinBudget(Lexer.lex(text));
  } catch {
    return null;
  }
}

/** From the block that goes past the budget, the rest is one token that is drawn as it is written. */
function withinBudget(blocks: Token[]): Token[] {
  let count = 0;
  const firstOver = blocks.findIndex((block) => {
    count += countOf([block]);
    return count > MOST_TOKENS;
  });
  if (firstOver < 0) return blocks;
  const rest = blocks.slice(firstOver).map(({ raw }) => raw);
  return [...blocks.slice(0, firstOver), { type: 'as-written', raw: rest.join('') }];
}

const countOf = (tokens: Token[]): number =>
  tokens.reduce((sum, token) => sum + (token.type === 'code' ? TOKENS_OF_CODE : 1) + countOf(partsOf(token)), 0);

function partsOf(any: Token): Token[] {
  const token = any as MarkedToken;
  if (token.type === 'list') return token.items;
  if (token.type !== 'table') return ('tokens' in token && token.tokens) || [];
  return [token.header, ...token.rows].flat().map(({ text, tokens }) => ({ type: 'cell', raw: text, tokens }));
}
