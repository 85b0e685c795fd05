// use_page: clicks, types or presses a key in the page that view_page opened.
import { z } from 'zod';
import { Failure, messageOf } from '../../core/failure';
import { defineTool } from '../tool';
import type { Browse } from './browsing';
import { pageIn, reportOn } from './report';

const LOADED_AGAIN = 'The page was loaded again first, since its files changed or it had been closed.';

export const usePage = (browse: Browse) =>
  defineTool({
    name: 'use_page',
    description: 'Click, type or press a key in the page that view_page opened. Gives the same report.',
    example: 'Add two items to the basket on the page, and check the total.',
    effect: 'read',
    input: z.object({
      action: z.enum(['click', 'type', 'press']),
      target: z.string().describe("The control's visible label"),
      text: z.string().optional().describe('What to type or select, or a key such as Enter'),
    }),
    summarize: ({ action, target, text }) =>
      ({
        click: `Click "${target}" in the page`,
        type: `Type into "${target}" in the page`,
        press: `Press ${text || target} in the page`,
      })[action],
    run: (action, context) =>
      browse(context, async (visit) => {
        if (!visit.state.address) throw new Failure('invalid', 'No page is open. Call view_page first.');
        if (action.action === 'type' && action.text === undefined)
          throw new Failure('invalid', 'Give the text to type.');
        const wasClosed = !visit.state.isShown;
        if (wasClosed) await visit.reload();
        const isFresh = wasClosed || (await visit.refresh());
        const page = isFresh || visit.state.faults.length ? await pageIn(visit) : visit.page;
        await page?.act(action).catch((error) => {
          // A page that the action closed or left is for the report to explain.
          if (!(error instanceof Failure)) throw new Failure('invalid', messageOf(error));
        });
        return reportOn(visit, context, isFresh ? LOADED_AGAIN : undefined);
      }),
  });
