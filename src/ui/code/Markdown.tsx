// Markdown as React elements. No HTML is ever parsed and no address is fetched, so markup from a model or a file stays text.
import type { MarkedToken, Token, Tokens } from 'marked';
import { type ComponentType, createContext, createElement, Fragment, memo, type ReactNode, use } from 'react';
import { type Path, parsePath } from '../../core/path';
import { openSavedLine } from '../../store/files/unsaved-lines';
import { report } from '../../store/notices';
import { CodeBlock } from './CodeBlock';
import { Linked } from './Linked';
import { useLexed } from './lexed';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: '\u00a0' };

const LONGEST_UNSPLIT = 20_000;
const PIECE = /.{1,5000}(?:\n|$)|.{1,5000}/gsu;

/** `otherwise` is shown while there is no picture. */
export type ImageProps = { path: Path; alt: string; otherwise: ReactNode };

type Props = { text: string; folder?: string; Image?: ComponentType<ImageProps> };

const LinkBase = createContext('');
const ImageKind = createContext<Props['Image']>(undefined);

/** Relative links start from `folder`. `Image` draws the folder's own images; all others are links. */
export const Markdown = memo(({ text, folder = '', Image }: Props) => {
  const { blocks, text: read } = useLexed(text);
  const asWritten = blocks ? text.slice(read.length) : text;
  const elements = blocks?.map((token, key) => createElement(Block, { key, token }));
  return (
    <LinkBase value={folder}>
      <ImageKind value={Image}>
        <div className="markdown">
          {elements}
          {asWritten && <p className="as-written">{inPieces(asWritten)}</p>}
        </div>
      </ImageKind>
    </LinkBase>
  );
});

/** As a reply streams, only its last block is drawn again. */
const Block = memo(
  ({ token }: { token: Token }) => render(token),
  (before, now) => before.token.raw === now.token.raw,
);

/** Long text in pieces, which end with a line where they can. The browser lays out only those in view. */
function inPieces(text: string): ReactNode {
  if (text.length <= LONGEST_UNSPLIT) return text;
  return text.match(PIECE)?.map((piece, key) => createElement('span', { key, className: 'piece' }, piece));
}

const all = (tokens: Token[] = []) => createElement(Fragment, null, ...tokens.map(render));

function render(any: Token): ReactNode {
  const token = any as MarkedToken;
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'paragraph':
      return <p>{all(token.tokens)}</p>;
    case 'heading':
      return <p className={`heading-${token.depth}`}>{all(token.tokens)}</p>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, all(token.tokens));
    case 'br':
    case 'hr':
      return createElement(token.type);
    case 'list':
      return createElement(token.ordered ? 'ol' : 'ul', { start: token.start || undefined }, all(token.items));
    case 'list_item':
      return <li>{all(token.tokens)}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/, 1)[0]} />;
    case 'codespan':
      return (
        <code>
          <Linked text={token.text} />
        </code>
      );
    case 'link':
      return <Link href={token.href} label={labelOf(token)} />;
    case 'image':
      return <Illustration href={token.href} alt={token.text} />;
    case 'table':
      return <Table table={token} />;
    case 'escape':
      return token.text;
    case 'text':
      if (token.tokens) return all(token.tokens);
      return <Linked text={token.text.replace(/&(#?\w+);/g, (entity, name) => ENTITIES[name] ?? entity)} />;
    default:
      return <span className="as-written">{inPieces(token.raw)}</span>;
  }
}

const pathOf = (name: string, folder: string) =>
  parsePath(name.startsWith('/') ? `.${decodeURIComponent(name)}` : `./${folder}/${decodeURIComponent(name)}`);

/** A link holds no other link, but it may hold an image, as a README's badges and thumbnails do. */
function labelOf({ text, tokens }: Tokens.Link): ReactNode {
  const plain = (written: string) => written.replace(/[`*]/g, '');
  if (!tokens.some(({ type }) => type === 'image')) return plain(text);
  const parts = (tokens as MarkedToken[]).map((token) =>
    token.type === 'image'
      ? createElement(Illustration, { href: token.href, alt: token.text, isInLink: true })
      : plain(token.raw),
  );
  return createElement(Fragment, null, ...parts);
}

function Illustration({ href, alt, isInLink }: { href: string; alt: string; isInLink?: boolean }) {
  const [Image, folder] = [use(ImageKind), use(LinkBase)];
  const label = `Image: ${alt || href}`;
  const link = isInLink ? label : <Link href={href} label={label} />;
  const [, name] = /^(?!\/\/)([^:#?]+)(?:[#?].*)?$/.exec(href) ?? [];
  try {
    return Image && name ? <Image path={pathOf(name, folder)} alt={alt} otherwise={link} /> : link;
  } catch {
    return link; // It leads out of the folder.
  }
}

function Link({ href, label }: { href: string; label: ReactNode }) {
  const folder = use(LinkBase);
  if (/^(https?|mailto):/i.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {label}
      </a>
    );
  }
  const [, name, line] = /^([^:#?]+)(?:(?::|#L?)(\d+)\S*|#.*)?$/.exec(href) ?? [];
  if (!name) return label;
  const open = async () =>
    openSavedLine(
      parsePath(name.startsWith('/') ? name : `./${folder}/${decodeURIComponent(name)}`),
      Number(line) || undefined,
    );
  return (
    <button type="button" className="link" onClick={() => open().catch(report)}>
      {label}
    </button>
  );
}

function Table({ table }: { table: Tokens.Table }) {
  const row = (tag: string, cells: Tokens.TableCell[]) =>
    createElement('tr', null, ...cells.map(({ tokens, align }) => createElement(tag, { align }, all(tokens))));
  return (
    <table>
      <thead>{row('th', table.header)}</thead>
      {createElement('tbody', null, ...table.rows.map((cells) => row('td', cells)))}
    </table>
  );
}
