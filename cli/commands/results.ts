import type { Command } from 'commander';
import type { ItemView } from '../../core/api/runs.ts';
import { digestAsText } from '../../core/digest.ts';
import { digestAsMarkdown } from '../../core/text/digest-markdown.ts';
import { wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import { lines, paragraphs } from '../text/layout.ts';

export function addResultsCommand(loop: Command, { api, report }: Session): void {
  loop
    .command('results <id>')
    .description('show a loop’s newest briefings and results')
    .option('--count <count>', 'how many', wholeNumber(200), 1)
    .option('--markdown', 'as Markdown, to paste elsewhere')
    .action(async (id: string, { count, markdown }: { count: number; markdown?: boolean }) => {
      const items = await api('loop.results', { id, limit: count });
      const textOf = ({ briefing, title, summary }: ItemView): string =>
        briefing ? (markdown ? digestAsMarkdown : digestAsText)(briefing) : lines(title, summary);
      report(items, paragraphs(...items.map(textOf)) || 'There are no results yet.');
    });
}
