// view_page: loads a page from the Draft, and says what it shows.
import { z } from 'zod';
import { defineTool } from '../tool';
import type { Browse } from './browsing';
import { reportOn } from './report';

export const viewPage = (browse: Browse) =>
  defineTool({
    name: 'view_page',
    description:
      'Open a web page of the project, with your changes and no server. Gives its visible text and controls, console errors and failed requests.',
    example: 'Does index.html show the new footer, with no errors?',
    effect: 'read',
    input: z.object({ path: z.string().default('index.html').describe('An HTML file, or a route of the app') }),
    summarize: ({ path }) => `View ${path}`,
    run: ({ path }, context) =>
      browse(context, async (visit) => {
        visit.forget();
        await visit.go(path);
        return reportOn(visit, context);
      }),
  });
