// Fits an HTML file to the preview: marks each element with its line, and adapts or takes out its scripts.
import { type DefaultTreeAdapterTypes as Html, parse } from 'parse5';
import type { Path } from '../../core/path';
import { adaptScript, named } from './adapt-script';
import { SOURCE_ATTRIBUTE } from './protocol';
import { type Splice, splice } from './splice';

/** A module script that is left to the bundler. Inline `code` is padded so that its lines are the page's. */
export type Entry = { line: number } & ({ src: string } | { code: string });

export type AdaptedPage = { html: string; imports: string[]; entries: Entry[] };

/** `bundleTags` take the place of the module scripts. Without them, the browser loads the modules one by one. */
export type PageOptions = { path: Path; url: string; bundleTags?: string };

const UNMARKED = /^(html|head|meta|title|base|link|style|script|template|br)$/;
const CLASSIC_TYPE = /^$|^(text|application)\/(x-)?(java|ecma)script$/;

const quoted = (text: string) => `"${text.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"`;

function elementsIn(root: Html.ParentNode): Html.Element[] {
  const found: Html.Element[] = [];
  const waiting: Html.Node[] = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if ('tagName' in node) found.push(node);
    const children = 'content' in node ? node.content.childNodes : 'childNodes' in node ? node.childNodes : [];
    for (const child of children.toReversed()) waiting.push(child);
  }
  return found;
}

export function adaptPage(source: string, { path, url, bundleTags }: PageOptions): AdaptedPage {
  const splices: Splice[] = [];
  const imports: string[] = [];
  const entries: Entry[] = [];
  // The parser repeats an element that was left open, such as <b>, with the same tag.
  const seenTags = new Set<number>();

  function adaptScriptElement({ attrs, childNodes: [child], sourceCodeLocation: whole }: Html.Element): void {
    const attribute = (wanted: string) => attrs.find(({ name }) => name === wanted)?.value;
    const type = attribute('type')?.trim().toLowerCase() ?? '';
    const src = attribute('src');
    const inside = child?.sourceCodeLocation;
    const code = inside ? '\n'.repeat(inside.startLine - 1) + source.slice(inside.startOffset, inside.endOffset) : '';
    if (type === 'module' && bundleTags && whole && !/^(\w+:)?\/\//.test(src ?? '')) {
      splices.push({ start: whole.startOffset, end: whole.endOffset, text: entries.length ? '' : bundleTags });
      entries.push({ line: whole.startLine, ...(src ? { src } : { code }) });
    } else if (inside && !src && (type === 'module' || CLASSIC_TYPE.test(type))) {
      const adapted = adaptScript(code, url, type === 'module' ? 'module' : 'script');
      imports.push(...adapted.imports);
      splices.push({ start: inside.startOffset, end: inside.endOffset, text: named(adapted.code, url) });
    }
  }

  for (const element of elementsIn(parse(source, { sourceCodeLocationInfo: true }))) {
    const { tagName, attrs, sourceCodeLocation: location } = element;
    if (!location?.startTag || seenTags.has(location.startOffset)) continue;
    seenTags.add(location.startOffset);
    if (tagName === 'script') adaptScriptElement(element);
    if (UNMARKED.test(tagName)) continue;

    const { startOffset, startLine, endOffset } = location.startTag;
    const nameEnd = startOffset + source.slice(startOffset, endOffset).search(/[\s/>]/);
    splices.push({ start: nameEnd, text: ` ${SOURCE_ATTRIBUTE}=${quoted(`${path}:${startLine}`)}` });
    for (const { name, value } of attrs) {
      const place = location.attrs?.[name];
      if (!place || !name.startsWith('on')) continue;
      const { code } = adaptScript(value, url, 'handler');
      const handler = named(`${'\n'.repeat(place.startLine - 1)}${code}`, url);
      splices.push({ start: place.startOffset, end: place.endOffset, text: `${name}=${quoted(handler)}` });
    }
  }
  return { html: splice(source, splices), imports, entries };
}
