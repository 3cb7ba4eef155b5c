import type { Command } from 'commander';
import type { Api } from '../../core/api/index.ts';
import type { ReviewCard } from '../../core/api/review.ts';
import type { Evidence } from '../../core/evidence.ts';
import { fail } from '../../core/problem.ts';
import { oneLine } from '../../core/text/plain.ts';
import { wholeNumber } from '../arguments.ts';
import { textOrInput } from '../input.ts';
import { EXIT, type Session } from '../session.ts';
import { brief, indent, lines, paragraphs, problemText, section, table, when } from '../text/layout.ts';
import { checkText, effectText, wordsOf } from '../text/runs.ts';

const EXIT_FOR = { done: EXIT.done, waiting: EXIT.waiting, stale: EXIT.failed, failed: EXIT.failed };

const WITHOUT_FIX: Readonly<Record<Evidence['withoutFix'], string>> = {
  'tests-fail': 'The changed tests fail without the fix.',
  'tests-pass': 'The changed tests pass even without the fix.',
  'no-new-tests': 'No test was added or changed.',
  'not-run': 'The tests were not run without the fix.',
};

interface EditOptions {
  title?: string;
  body?: string;
  effect?: string;
  note?: number;
  remove?: boolean;
}

export function addReviewCommands(program: Command, { api, report, terminal }: Session): void {
  const review = program.command('review').description('decide on what waits for you');

  review
    .command('list')
    .description('list all that awaits a decision')
    .action(async () => {
      const cards = await api('review.list', {});
      const rows = cards.map(({ id, kind, loop, createdAt, title }) => [
        id,
        kind,
        loop,
        when(createdAt),
        brief(title),
      ]);
      report(cards, table(['card', 'kind', 'loop', 'since', 'title'], rows) || 'Nothing waits for you.');
    });

  review
    .command('show <id>')
    .description('show the exact words, the diff and the evidence')
    .action(async (id: string) => {
      const card = await findCard(api, id);
      report(card, cardText(card));
    });

  review
    .command('edit <id>')
    .description('change the words of a held comment, review or merge request')
    .option('--title <text>', 'the merge request’s title')
    .option('--body <text>', 'the text; - reads it from standard input')
    .option('--effect <key>', 'which one, when the card holds several')
    .option('--note <number>', 'the note of a draft review that --body is for', wholeNumber(50))
    .option('--remove', 'take that note out')
    .action(async (id: string, options: EditOptions) => {
      if (options.title === undefined && options.body === undefined && !options.remove) {
        fail('invalid', 'There is nothing to change.', { fix: 'Give --title, --body or both.' });
      }
      const body = options.body && (await textOrInput(options.body, terminal));
      const key = options.effect ?? onlyEditable(await findCard(api, id), options.title ? 'title' : 'body');
      const { title, note, remove } = options;
      const card = await api('review.edit', { id, key, title, body, note, remove });
      report(card, cardText(card));
    });

  review
    .command('approve <id>')
    .description('let the held writes go out, unless the item has changed since')
    .action(async (id: string) => {
      const approval = await api('review.approve', { id });
      const { status, message, problem, effects } = approval;
      const results = lines(...effects.map(effectText)) || problemText(problem);
      report(approval, lines(message, indent(results)), EXIT_FOR[status]);
    });

  review
    .command('reject <id>')
    .description('clear the card and write nothing')
    .action(async (id: string) => {
      await api('review.reject', { id });
      report({ id, status: 'rejected' }, 'Rejected.');
    });
}

async function findCard(api: Api, id: string): Promise<ReviewCard> {
  const card = (await api('review.list', {})).find((each) => each.id === id);
  return card ?? fail('not-found', `No card “${id}” waits for you.`, { fix: 'See “loopx review list”.' });
}

function onlyEditable({ effects }: ReviewCard, part: 'title' | 'body'): string {
  const editable = effects.filter(({ effect }) => part in effect);
  const [only, another] = editable;
  if (!only) fail('invalid', `Nothing on this card has a ${part} to change.`);
  if (another) {
    const choices = editable.map(({ key, effect }) => `${key} (${effect.kind})`);
    fail('invalid', 'This card holds several texts.', {
      fix: `Name one with --effect: ${choices.join(', ')}.`,
    });
  }
  return only.key;
}

function cardText({ title, reason, item, effects }: ReviewCard): string {
  return paragraphs(
    lines(oneLine(title), item?.url, reason),
    section('Summary', item?.summary),
    section('Held because', lines(...(item?.holds ?? []).map(({ message }) => message))),
    ...effects.map((view) => lines(effectText(view), indent(wordsOf(view.effect)))),
    item?.evidence && evidenceText(item.evidence),
  );
}

function evidenceText({ baseWasGreen, checks, withoutFix, review, diff, diffIsCut }: Evidence): string {
  const findings = lines(
    `The checks ${baseWasGreen ? 'passed' : 'did not pass'} before the change.`,
    ...checks.map(checkText),
    WITHOUT_FIX[withoutFix],
    review && `The reviewer (${review.agent}) ${review.agrees ? 'agrees' : 'objects'}: ${review.reason}`,
  );
  return paragraphs(
    section('Evidence', findings),
    section(diffIsCut ? 'Diff (cut short)' : 'Diff', diff.trimEnd()),
  );
}
