import { DAY, instant, Instant } from '../../../core/basics.ts';
import type { Todo } from '../../../core/capabilities/todos.ts';
import type { DigestLine } from '../../../core/digest.ts';
import { phrase, plural, sentences, series, t } from '../../../core/i18n/index.ts';
import { COUNTED_OUTCOMES } from '../../../core/outcome-words.ts';
import type { Recap } from '../../../core/recap.ts';
import { Outcome } from '../../../core/runs.ts';
import { discoveryOf, lineFor, section } from '../../runtime/brief.ts';
import type { Loop, Turn } from '../../runtime/loop.ts';
import { assignedIssues, gather, reviewsDue, type Gathered } from '../../runtime/queue.ts';
import { requireWholeRun } from '../../runtime/whole-runs.ts';
import { DailyDigestSettings } from './manifest.ts';
import { todaysMeetings } from './meetings.ts';

const LAST_BRIEF = 'briefed-at';

const REASONS: Readonly<Record<Todo['reason'], string | undefined>> = {
  assigned: phrase('Assigned to you'),
  review: phrase('Your review was asked for'),
  mentioned: phrase('You were mentioned'),
  failed: phrase('A pipeline failed'),
  other: undefined,
};

export const loop: Loop = {
  async discover(turn) {
    requireWholeRun(turn);
    const now = Date.now();
    const settings = DailyDigestSettings.parse(turn.loop.settings);
    const since = (await turn.recall(LAST_BRIEF, Instant)) ?? instant(now - DAY);
    const [recap, meetings, reviews, todos, issues] = await Promise.all([
      turn.job.host('recap', { since }),
      todaysMeetings(turn, now),
      reviewsDue(turn),
      pendingTodos(turn),
      assignedIssues(turn),
    ]);
    const gaps = [meetings, reviews, todos, issues].flatMap((source) => source.gaps);
    const urgent = settings.urgentMail ? recap.urgentMail : [];
    const listed = new Set([...reviews.entries, ...issues.entries].map(({ reference }) => reference));
    const otherTodos = todos.entries.filter(
      ({ reason, reference }) => !(listed.has(reference) && (reason === 'assigned' || reason === 'review')),
    );
    const newestFirst = issues.entries.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt));

    const counts = [
      countOf(meetings.entries, (n) => plural(n, '{{count}} meeting', '{{count}} meetings')),
      countOf(urgent, (n) => plural(n, '{{count}} urgent message', '{{count}} urgent messages')),
      countOf(reviews.entries, (n) => plural(n, '{{count}} review', '{{count}} reviews')),
      countOf(otherTodos, (n) => plural(n, '{{count}} to-do', '{{count}} to-dos')),
      countOf(newestFirst, (n) => plural(n, '{{count}} assigned issue', '{{count}} assigned issues')),
    ].flat();
    const most = settings.linesEach;
    return discoveryOf(turn, {
      title: t('Morning brief'),
      summary: summaryOf(counts, recap, gaps.length > 0),
      sections: [
        section(t('Today’s meetings'), meetings.entries, most),
        section(t('Urgent mail'), urgent, most),
        section(
          t('Reviews waiting for you'),
          reviews.entries.map((one) => lineFor(one, one.author)),
          most,
        ),
        section(t('To-dos'), otherTodos.map(todoLine), most),
        section(
          t('Assigned issues'),
          newestFirst.map((issue) => lineFor(issue)),
          most,
        ),
        // Never cut: an inbox loop that is failing is why there may be no urgent mail above.
        { heading: t('Loops in trouble'), lines: recap.loops.flatMap(troubleLine) },
        section(t('What your loops did'), recap.loops.flatMap(workLine), most),
      ],
      gaps,
      // A rehearsal, or a look by hand at noon, is a brief too: what it told is not told again.
      memory: { [LAST_BRIEF]: instant(now) },
    });
  },
};

function pendingTodos(turn: Turn): Promise<Gathered<Todo>> {
  return gather(
    turn,
    'todos',
    async (account) => (await turn.job.capability(account, 'todos')).pending(),
    (count) => plural(count, '{{count}} to-do', '{{count}} to-dos'),
  );
}

function countOf({ length }: readonly unknown[], words: (count: number) => string): string[] {
  return length > 0 ? [words(length)] : [];
}

function summaryOf(counts: readonly string[], { awaitingReview }: Recap, isPartial: boolean): string {
  const said = sentences(
    counts.length > 0 && t('You have {{things}}.', { things: series(counts) }),
    awaitingReview > 0 &&
      plural(awaitingReview, '{{count}} card waits in Review.', '{{count}} cards wait in Review.'),
    isPartial && t('Could not look at everything.'),
  );
  return said || t('Nothing awaits you today.');
}

function todoLine(todo: Todo): DigestLine {
  const reason = REASONS[todo.reason];
  return lineFor(todo, reason && t(reason));
}

function troubleLine({ title, trouble }: Recap['loops'][number]): DigestLine[] {
  return trouble ? [{ text: title, detail: trouble }] : [];
}

function workLine({ title, outcomes }: Recap['loops'][number]): DigestLine[] {
  const counts = Outcome.options.flatMap((outcome) => {
    const count = outcomes[outcome];
    return count && outcome !== 'quiet' && outcome !== 'waiting'
      ? t(COUNTED_OUTCOMES[outcome], { count })
      : [];
  });
  return counts.length > 0 ? [{ text: title, detail: series(counts) }] : [];
}
