// The page as a person sees it, in lines of text: headings, paragraphs, images, and controls by their labels.
import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { ORIGIN } from '../protocol';

/** `ordinal` counts from 1 among the controls of the same label. */
export type Control = { element: Element; role: string; label: string; ordinal: number };

const CONTROL_ROLES =
  /^(button|link|(text|search|check|combo|list)box|radio|switch|slider|spinbutton|tab|option|menuitem\w*)$/;
const UNSEEN = /^(head|script|style|template|noscript|defs|symbol|title|desc)$/;
const LONGEST_LABEL = 100;

export const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const isDisabled = (element: Element): boolean => element.matches(':disabled, [aria-disabled=true]');

function roleOf(element: Element): string | undefined {
  const role = getRole(element) ?? '';
  if (CONTROL_ROLES.test(role) && !(role === 'listbox' && element.localName !== 'select')) return role;
  if (element instanceof HTMLInputElement) return element.type;
  if (element.localName === 'summary') return 'button';
  return element.matches('[contenteditable]:not([contenteditable=false])') ? 'textbox' : undefined;
}

function labelOf(element: Element, role: string): string {
  const name = computeAccessibleName(element, { computedStyleSupportsPseudoElements: true });
  const hints = ['placeholder', 'title', 'name', 'id'].map((attribute) => element.getAttribute(attribute));
  const own = element.localName === 'summary' ? element.textContent : '';
  return tidy([name, own, ...hints].find((text) => text?.trim()) ?? role).slice(0, LONGEST_LABEL);
}

function stateOf(element: Element): string[] {
  if (element instanceof HTMLAnchorElement) return [`to ${element.getAttribute('href')?.replace(ORIGIN, '')}`];
  if (element instanceof HTMLSelectElement) {
    const labels = (options: Iterable<HTMLOptionElement>) => Array.from(options, ({ label }) => label).slice(0, 12);
    return [`= ${JSON.stringify(labels(element.selectedOptions).join(', '))} of ${labels(element.options).join(', ')}`];
  }
  if (element.matches('input:is([type=checkbox], [type=radio])')) return element.matches(':checked') ? ['checked'] : [];
  if (element.matches('textarea, input:not([type=submit], [type=button], [type=reset], [type=image])')) {
    const { value, type, validationMessage } = element as HTMLInputElement;
    const shown = type === 'password' ? '•'.repeat(value.length) : value;
    return value ? [`= ${JSON.stringify(shown)}`, validationMessage && `invalid: ${validationMessage}`] : [];
  }
  if (element instanceof HTMLElement && element.isContentEditable) return [`= ${JSON.stringify(element.textContent)}`];
  return ['checked', 'selected', 'pressed', 'expanded'].filter(
    (state) => element.getAttribute(`aria-${state}`) === 'true',
  );
}

function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  return (element.shadowRoot ?? element).childNodes;
}

/** `texts` are the elements that hold visible text, which a script may have made clickable. */
export function survey(): { text: string; controls: Control[]; texts: Element[] } {
  const controls: Control[] = [];
  const texts = new Set<Element>();
  const counts = new Map<string, number>();

  function describeControl(element: Element, role: string): string {
    const label = labelOf(element, role);
    const ordinal = (counts.get(label.toLowerCase()) ?? 0) + 1;
    counts.set(label.toLowerCase(), ordinal);
    controls.push({ element, role, label, ordinal });
    const named = `"${label}${ordinal > 1 ? ` #${ordinal}` : ''}"`;
    return ` [${[role, named, ...stateOf(element), isDisabled(element) && 'disabled'].filter(Boolean).join(' ')}] `;
  }

  function describeContent(element: Element, style: CSSStyleDeclaration): string {
    const { visibility, whiteSpace, display, flexDirection } = style;
    const isVisible = visibility === 'visible';
    const role = roleOf(element);
    if (role) return isVisible ? describeControl(element, role) : '';
    if (element.matches('img, canvas, video, svg[aria-label], [role=img]')) {
      const name = computeAccessibleName(element);
      const isBroken = element instanceof HTMLImageElement && element.complete && !element.naturalWidth;
      const kind = element.matches('canvas, video') ? element.localName : `${isBroken ? 'broken ' : ''}image`;
      return isVisible && (name || kind !== 'image') ? ` [${kind}${name && ` "${name}"`}] ` : '';
    }
    const parts = Array.from(childrenOf(element), (child) => {
      if (child instanceof Element) return describe(child);
      if (!(child instanceof Text) || !isVisible) return '';
      if (child.data.trim()) texts.add(element);
      return whiteSpace.startsWith('pre') ? child.data : child.data.replace(/\s+/g, ' ');
    });
    // The items of a flex row count as blocks, but stand side by side.
    const isRow = display.endsWith('flex') && flexDirection.startsWith('row');
    const isOneLine = isRow && !parts.some((part) => /\n|^(#+|-) /.test(part.trim()));
    return isOneLine ? tidy(parts.join(' ')) : parts.join('');
  }

  function describe(element: Element): string {
    if (UNSEEN.test(element.localName)) return '';
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return '';
    if (element.localName === 'br') return '\n';
    const content = describeContent(element, style);
    if (display === 'table-cell') return `${tidy(content)} | `;
    if (display === 'inline' || display === 'contents') return content;
    if (display.startsWith('inline')) return ` ${content} `;
    const level = Number(/^h([1-6])$/.exec(element.localName)?.[1] ?? 0);
    if (!content.trim()) return '\n';
    if (level) return `\n${'#'.repeat(level)} ${tidy(content)}\n`;
    return element.localName === 'li' ? `\n- ${content.trim()}\n` : `\n${content}\n`;
  }

  // Behind a modal dialog, nothing can be used.
  const root = document.querySelector('dialog:modal') ?? document.documentElement;
  const lines = describe(root).split('\n').map(tidy);
  return { text: lines.filter(Boolean).join('\n').replace(/ \|$/gm, ''), controls, texts: [...texts] };
}
