import type { Command } from 'commander';
import type { ItemView } from '../../core/api/runs.ts';
import { reviewOf } from '../../core/loops/mr-review.ts';
import { oneLine } from '../../core/text/plain.ts';
import { wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import { indent, lines, paragraphs } from '../text/layout.ts';
import { effectText, wordsOf } from '../text/runs.ts';

export function addMrReviewCommands(program: Command, { api, report }: Session): void {
  program
    .command('reviews <loop>')
    .description('read the reviews that a loop drafted, newest first')
    .option('--limit <count>', 'how many', wholeNumber(200), 5)
    .action(async (id: string, { limit }: { limit: number }) => {
      const items = (await api('loop.results', { id, limit })).filter(reviewOf);
      report(items, paragraphs(...items.map(reviewText)) || 'There is no review yet.');
    });
}

function reviewText({ reference, title, url, summary, effects }: ItemView): string {
  const drafts = effects.map((view) => lines(effectText(view), indent(wordsOf(view.effect))));
  return lines(oneLine(`${reference} ${title}`), indent(lines(url, summary, ...drafts)));
}
