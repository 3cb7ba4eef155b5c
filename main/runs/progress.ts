import { join } from 'node:path';
import { loopIdOf } from '../../core/goals/goal.ts';
import { t } from '../../core/i18n/index.ts';
import { toProblem } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import { writeAtomically } from '../files.ts';
import type { Card } from '../ledger/cards.ts';
import type { Run } from '../ledger/runs.ts';
import { titleOf } from '../loops/kinds.ts';
import { itemLine, OUTCOME_HEADINGS } from './digest.ts';
import { itemResults, type ItemResult } from './result.ts';

const RUNS_SHOWN = 20;
/** In all, since the file is rewritten for each item. The newest runs get them. */
const ITEMS_SHOWN = 50;

const timeFormats = new Map<string, Intl.DateTimeFormat>();

export function progressPath({ platform }: Context, loop: string): string {
  return join(platform.dataFolder, 'progress', loop, 'PROGRESS.md');
}

/** What happened and what is open, from the ledger alone. */
export function progressText(context: Context, id: string): string {
  const { ledger, loops, clock } = context;
  const loop = loops.get(id);
  const cards = ledger.cards.ofLoop(id).map((card) => cardLine(context, card));
  let room = ITEMS_SHOWN;
  const runs = ledger.runs.list({ loop: id, limit: RUNS_SHOWN }).map((run) => {
    const items = itemResults(ledger, run.id, room);
    room -= items.length;
    return runBlock(run, items, clock.timeZone());
  });
  const blocks = [
    `# ${asText(loop ? titleOf(loop) : id)}`,
    t('Loop X rewrites this file after each item and each run, so edits to it are lost.'),
    `## ${t('Waiting for you')}`,
    cards.join('\n') || t('Nothing waits for you.'),
    `## ${t('Recent runs')}`,
    runs.join('\n\n') || t('It has not run yet.'),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A goal writes its own. */
export function writeProgress(context: Context, loop: string): void {
  if (context.loops.get(loop) || !loop.startsWith(loopIdOf('')))
    saveProgress(context, loop, () => progressText(context, loop));
}

/** The file is only a copy of the ledger, so main does not wait for the disk, and a failure fails nothing. */
export function saveProgress(context: Context, loop: string, text: () => string): void {
  try {
    writeAtomically(progressPath(context, loop), text(), { flush: false });
  } catch (error) {
    context.log.error('PROGRESS.md was not written', { loop, error: toProblem(error).message });
  }
}

function cardLine({ ledger }: Context, card: Card): string {
  const item = card.run && card.item ? ledger.items.get(card.run, card.item) : undefined;
  if (item?.confidential) return `- ${asText(item.reference)}`;
  return `- ${asText([item?.reference, card.title].filter(Boolean).join(' '))}: ${asText(card.reason)}`;
}

function runBlock(run: Run, items: readonly ItemResult[], timeZone: string): string {
  const lines = items.map((item) => {
    const { text, detail, url } = itemLine(item);
    const parts = [
      `- **${t(OUTCOME_HEADINGS[item.outcome])}** ${asText(text)}`,
      detail && asText(detail),
      url,
    ];
    return parts.filter(Boolean).join('\n  ');
  });
  const more = Object.values(run.outcomes).reduce((sum, count) => sum + count, -items.length);
  if (more > 0) lines.push(`- ${t('And {{count}} more.', { count: more })}`);
  return [`### ${timeText(run.startedAt ?? run.createdAt, timeZone)}`, asText(run.reason), lines.join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

/** Making a format is slow, and the file is rewritten for each item. */
export function timeText(time: string, timeZone: string): string {
  const format =
    timeFormats.get(timeZone) ??
    new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short', timeZone });
  timeFormats.set(timeZone, format);
  return format.format(Date.parse(time));
}

/** Outside text on one line, making no link, image or HTML in a Markdown viewer. */
export function asText(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\[<]/g, '\\$&');
}
