// Marks the elements that JSX makes with the line that they were written at.
import { SOURCE_ATTRIBUTE } from '../protocol';

type Source = { fileName: string; lineNumber: number };
type Runtime = { jsxDEV(type: unknown, props: object, key: unknown, isStatic: boolean, source?: Source): unknown };

const isHtmlByName = new Map([['svg', true]]);

/** Other renderers, such as three.js's, have names of their own and take no such attribute. */
function isHtml(type: unknown): boolean {
  if (typeof type !== 'string' || !/^[a-z][a-z\d]*$/.test(type)) return false;
  const isKnown = isHtmlByName.get(type) ?? !(document.createElement(type) instanceof HTMLUnknownElement);
  isHtmlByName.set(type, isKnown);
  return isKnown;
}

export const marking = (runtime: Runtime): Runtime => ({
  ...runtime,
  jsxDEV(type, props, key, isStatic, source) {
    const mark = source && isHtml(type) && { [SOURCE_ATTRIBUTE]: `${source.fileName}:${source.lineNumber}` };
    return runtime.jsxDEV(type, mark ? { ...props, ...mark } : props, key, isStatic, source);
  },
});
