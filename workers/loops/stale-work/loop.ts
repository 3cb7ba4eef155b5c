import { DAY } from '../../../core/basics.ts';
import type { ChangeRequest } from '../../../core/capabilities/changes.ts';
import { plural, sentences, series, t } from '../../../core/i18n/index.ts';
import { ProblemError } from '../../../core/problem.ts';
import { fold } from '../../../core/text/plain.ts';
import { discoveryOf, lineFor, section } from '../../runtime/brief.ts';
import type { Loop } from '../../runtime/loop.ts';
import { assignedIssues, ownChanges, reviewsDue } from '../../runtime/queue.ts';
import { requireWholeRun } from '../../runtime/whole-runs.ts';
import { StaleWorkSettings } from './manifest.ts';

const MOST_LINES = 25;

interface Touched {
  readonly updatedAt: string;
}

export const loop: Loop = {
  async discover(turn) {
    requireWholeRun(turn);
    const settings = StaleWorkSettings.parse(turn.loop.settings);
    const sources = await Promise.all([assignedIssues(turn), ownChanges(turn), reviewsDue(turn)]);
    const gaps = sources.flatMap((source) => source.gaps);
    if (gaps[0] && sources.every(({ answered }) => answered === 0)) throw new ProblemError(gaps[0].problem);

    const [issues, changes, reviews] = sources;
    const excluded = new Set(settings.excludeLabels.map(fold));
    const wanted = issues.entries.filter(({ labels }) => !labels.some((label) => excluded.has(fold(label))));
    const groups = [
      {
        heading: t('Reviews waiting for you'),
        lines: idle(reviews.entries, settings.reviewDays).map((review) =>
          lineFor(review, sentences(idleFor(review), t('By {{author}}.', { author: review.author }))),
        ),
      },
      {
        heading: t('Your idle merge requests'),
        lines: idle(changes.entries, settings.changeDays).map((change) =>
          lineFor(change, sentences(idleFor(change), standingOf(change))),
        ),
      },
      {
        heading: t('Your idle issues'),
        lines: idle(wanted, settings.issueDays).map((issue) => lineFor(issue, idleFor(issue))),
      },
    ];
    const count = groups.flatMap(({ lines }) => lines).length;
    return discoveryOf(turn, {
      title: t('Stale work'),
      summary: summaryOf(count, gaps.length > 0),
      sections: groups.map(({ heading, lines }) => section(heading, lines, MOST_LINES)),
      gaps,
    });
  },
};

function daysIdle({ updatedAt }: Touched): number {
  return Math.max(0, Math.floor((Date.now() - Date.parse(updatedAt)) / DAY));
}

/** The longest idle first. */
function idle<Entry extends Touched>(entries: readonly Entry[], days: number): Entry[] {
  return entries.filter((entry) => daysIdle(entry) >= days).toSorted((a, b) => daysIdle(b) - daysIdle(a));
}

function idleFor(entry: Touched): string {
  return plural(daysIdle(entry), 'Idle for {{count}} day.', 'Idle for {{count}} days.');
}

function standingOf({ draft, reviewers }: ChangeRequest): string {
  if (draft) return t('It is still a draft.');
  if (reviewers.length === 0) return t('Nobody has been asked to review it.');
  return t('Its reviewers: {{names}}.', { names: series(reviewers) });
}

function summaryOf(count: number, isPartial: boolean): string {
  if (count === 0) return isPartial ? t('Nothing is idle in what could be read.') : t('Nothing is idle.');
  return sentences(
    plural(count, '{{count}} item is idle.', '{{count}} items are idle.'),
    isPartial && t('Could not look at everything.'),
  );
}
