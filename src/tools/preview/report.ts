// What the model is told of a page: what went wrong, and then what is on it.
import { z } from 'zod';
import { cut } from '../../core/cut';
import { Failure } from '../../core/failure';
import { type LogEntry, type PageFault, placeOf } from '../../core/preview';
import type { Visit } from '../../runtimes/preview/visit';
import type { ToolContext, ToolOutput } from '../tool';

const MOST_LISTED = 10;
const LONGEST_ENTRY = 400;

const SECTIONS: [LogEntry['level'], string][] = [
  ['error', 'Console errors'],
  ['request', 'Failed requests'],
  ['warning', 'Warnings'],
  ['log', 'Logged'],
];

// The page's own code could answer in the guest's place, and a model server refuses a request with a bad image.
const SCREENSHOT = z.object({ mediaType: z.literal('image/jpeg'), data: z.base64().startsWith('/9j/').max(4_000_000) });

const lineOf = (fault: PageFault) => [placeOf(fault), fault.text].filter(Boolean).join(': ');

function sectionOf(title: string, entries: LogEntry[]): string[] {
  const lines = entries.slice(0, MOST_LISTED).map(({ count, text, ...place }) => {
    const short = text.replace(/\s+/g, ' ').slice(0, LONGEST_ENTRY).toWellFormed();
    return `- ${lineOf({ ...place, text: short })}${count > 1 ? ` (${count} times)` : ''}`;
  });
  const more = entries.length > MOST_LISTED ? [`- and ${entries.length - MOST_LISTED} more`] : [];
  return lines.length ? [`${title}:`, ...lines, ...more] : [];
}

/** Waits for the page to come to rest. Fails if it does not build, is missing or hangs. */
export async function pageIn(visit: Visit) {
  const page = await visit.settled();
  if (page) return page;
  const { address, faults } = visit.state;
  throw new Failure('invalid', `${address} cannot be shown.\n${faults.map(lineOf).join('\n')}`);
}

/** `lead` says what was done to the page. */
export async function reportOn(visit: Visit, { vision, limit }: ToolContext, lead?: string): Promise<ToolOutput> {
  const page = await pageIn(visit);
  const outline = String(await page.outline()).toWellFormed();
  const image = vision
    ? await page
        .screenshot()
        .then(SCREENSHOT.parse)
        .catch(() => null)
    : undefined;
  const { address, title, log } = visit.state;
  const sections = SECTIONS.flatMap(([level, name]) =>
    sectionOf(
      name,
      log.filter((entry) => entry.level === level),
    ),
  );
  const header = [
    lead,
    `Page: ${address}${title && ` (${title})`}`,
    log.some(({ level }) => level === 'error') ? undefined : 'No console errors.',
    cut(sections.join('\n'), limit / 2).text,
    image === null ? 'No screenshot could be taken.' : undefined,
    'Visible:',
  ];
  return {
    text: `${header.filter(Boolean).join('\n')}\n${outline || '(nothing)'}`,
    images: image ? [image] : undefined,
  };
}
