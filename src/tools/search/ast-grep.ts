// ast_grep: finds code by its structure, and rewrites it.
import { z } from 'zod';
import { Failure } from '../../core/failure';
import { plural } from '../../core/format';
import type { Path } from '../../core/path';
import { decode } from '../../core/text/encoding';
import { toLf } from '../../core/text/lines';
import { adopt } from '../../core/text/rewrite';
import type { Line } from '../../runtimes/search/lines';
import { pack } from '../../runtimes/search/parcel';
import { GRAMMARS, type Grammar, grammarNamed, grammarOf } from '../../runtimes/syntax/grammars';
import type { Rule } from '../../runtimes/syntax/match';
import { sources } from '../../runtimes/syntax/sources';
import { withGrammar } from '../../runtimes/syntax/syntax';
import { variablesIn, wordsIn } from '../../runtimes/syntax/variables';
import { nothingSkipped } from '../../workspace/cache/candidates';
import { defineTool, type ToolContext } from '../tool';
import { headerOf, placeAt, progressIn, skipNotes } from './place';

type Found = { path: Path; grammar: Grammar; rule: Rule; matches: Line[][] };

const ADVICE = 'A pattern is one whole expression, statement or declaration, with $A for a node and $$$A for many.';

export const astGrepTool = defineTool({
  name: 'ast_grep',
  description: 'Find code by structure, and optionally rewrite it. $A matches one node, $$$A many: log($$$ARGS)',
  example: 'Replace every console.log call with logger.debug.',
  effect: 'read',
  effects: ({ rewrite }) => (rewrite === undefined ? ['read'] : ['read', 'change']),
  input: z.object({
    pattern: z.string().trim().min(1).max(10_000),
    language: z.string().optional(),
    path: z.string().optional(),
    rewrite: z.string().optional().describe('Replaces each match, and may use its variables'),
    description: z.string().optional(),
  }),
  unlisted: ['description'],
  deadline: 600,
  summarize: ({ pattern, rewrite }) => (rewrite === undefined ? `Find ${pattern}` : `Rewrite ${pattern} to ${rewrite}`),
  async run({ pattern, language, path, rewrite }, context) {
    const { signal } = context;
    const only = language ? grammarNamed(language) : undefined;
    if (language && !only) throw new Failure('invalid', `There is no grammar for ${language}. ${useGrep()}`);
    if (rewrite !== undefined) checkTemplate(pattern, rewrite);
    const place = await placeAt(path, context);
    const searched = place.files.filter((file) => grammarOf(file, only)).length;
    if (!searched) return `No matches: there is no ${only ?? 'source'} file here. ${useGrep()}`;

    const reading = {
      need: { all: wordsIn(pattern) },
      skipped: nothingSkipped(),
      signal,
      onProgress: progressIn(context),
    };
    const rules = new Map<Grammar, Rule | undefined>();
    const found: Found[] = [];
    for await (const [grammar, files] of sources(context, place, reading, only)) {
      if (!rules.has(grammar))
        rules.set(grammar, await withGrammar(grammar, (e) => e.ruleFor(grammar, pattern), signal));
      const rule = rules.get(grammar);
      if (!rule) continue;
      const matched = await withGrammar(grammar, (engine) => engine.find(grammar, pack(files), rule), signal);
      for (const file of matched) found.push({ ...file, grammar, rule });
    }
    if (rules.size && ![...rules.values()].some(Boolean)) {
      throw new Failure('invalid', `The pattern is not valid ${[...rules.keys()].join(' or ')}. ${ADVICE}`);
    }

    const header = headerOf(skipNotes(reading.skipped, place));
    if (!found.length) return { header, text: `No matches in ${plural(searched, 'file')}. ${ADVICE}` };
    found.sort((a, b) => (a.path < b.path ? -1 : 1));
    const count = found.reduce((sum, { matches }) => sum + matches.length, 0);
    const total = `${plural(count, 'match', 'matches')} in ${plural(found.length, 'file')}`;
    if (rewrite === undefined) {
      return { header, text: found.flatMap(rowsOf).join('\n'), howToGetRest: () => `In all, ${total}. Give a path.` };
    }
    for (const file of found) await rewriteFile(file, toLf(rewrite), context);
    const places = found.map((file) => `${file.path}:${file.matches.map(([first]) => first?.number).join(',')}`);
    return { header, text: places.join('\n'), changed: total };
  },
});

const useGrep = () => `ast_grep reads ${GRAMMARS.join(', ')}; use grep for the rest.`;

const rowsOf = ({ path, matches }: Found) =>
  matches.flatMap((lines) => lines.map(({ number, text }, at) => [path, number, text].join(at ? '-' : ':')));

function checkTemplate(pattern: string, template: string): void {
  const captured = variablesIn(pattern).filter((name) => !name.startsWith('_'));
  const stranger = variablesIn(template).find((name) => !captured.includes(name));
  if (!stranger && !/\${3}(?![A-Z])/.test(template)) return;
  const fault = `The rewrite uses $${stranger ?? '$$'}, which the pattern does not capture.`;
  throw new Failure('invalid', `${fault} Use the same names in both, such as $A or $$$ARGS.`);
}

async function rewriteFile({ path, grammar, rule }: Found, template: string, { files, signal }: ToolContext) {
  const file = decode(await files.read(path), undefined, files.encodingOf?.(path));
  if (!file) return;
  const text = await withGrammar(grammar, (engine) => engine.rewrite(grammar, toLf(file.text), rule, template), signal);
  await files.write(path, file.encode(adopt(file.text, text)));
}
