// How likely a file is to be what a request means, by its path alone. In a large project, the translations, manuals
// and vendored code say a request's words far more often than the code that it is about.
import { isProseFile, isTestFile, type Wish } from '../../core/direct/wish';

/** Each is the share of its score that such a file keeps. */
const ASIDE = 0.55;
const COPY = 0.3;

const VENDORED = /(^|\/)(_?vendor(ed)?|third[_-]?party)\//i;
const IN_DOCS = /(^|\/)(docs?|man)\//i;
const IN_LOCALES = /(^|\/)(locales?|i18n|l10n|langs?|translations?)\/(.*\/)?(?!en\b|en_)[a-z]{2,3}([-_]\w{2,4})?[/.]/;
const CATALOGUE = /\.(pot?|xlf|xliff)$/;

export function standingOf(path: string, { text }: Wish): number {
  const isTranslation = CATALOGUE.test(path) || IN_LOCALES.test(path);
  if (isTranslation) return /\b(translat|locale|language)/i.test(text) ? 1 : COPY;
  if (VENDORED.test(path)) return COPY;
  if (isTestFile(path) || /\.d\.[cm]?ts$/.test(path)) return ASIDE;
  const isManual = isProseFile(path) || IN_DOCS.test(path);
  return isManual && !/\b(docs?|documentation|readme|guide)\b/i.test(text) ? ASIDE : 1;
}
