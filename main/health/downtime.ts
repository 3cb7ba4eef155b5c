import { DAY, instant, MINUTE } from '../../core/basics.ts';
import { plural, series, t } from '../../core/i18n/index.ts';
import { describeProblem, type Problem } from '../../core/problem.ts';
import { MOST_SLOTS_COUNTED, slotsBetween } from '../../core/schedule.ts';
import { setAlerts } from '../alerts.ts';
import type { Context } from '../context.ts';
import { titleOf } from '../loops/kinds.ts';
import { notifyOwner } from '../notices.ts';
import { pauseEnd } from '../scheduler/pause.ts';
import { localTime } from './local-time.ts';

const MISSED = 'missed';
/** A quick restart misses nothing that is worth a word. */
const LATE = 5 * MINUTE;
const MOST_NAMED = 8;

/** Says which slots passed while the app was not running. Call it before they are claimed. */
export function tellOfDowntime(context: Context): void {
  const { ledger, loops, clock } = context;
  const now = clock.now();
  const missed = ledger.cursors.all().flatMap((cursor) => {
    const loop = loops.get(cursor.loop);
    const from = Math.max(Date.parse(cursor.through), pauseEnd(context, cursor.loop) - 1);
    if (!loop || from >= now || !cursor.nextAt || Date.parse(cursor.nextAt) > now - LATE) return [];
    const slots = slotsBetween(cursor, from, now);
    return slots ? [{ title: titleOf(loop), ...slots }] : [];
  });
  if (missed.length === 0) return;

  const named = missed.slice(0, MOST_NAMED).map(({ title, count }) => {
    const values = { loop: title, more: count === MOST_SLOTS_COUNTED ? '+' : '' };
    return plural(count, '{{loop}} ({{count}}{{more}} slot)', '{{loop}} ({{count}}{{more}} slots)', values);
  });
  const rest = missed.length - named.length;
  if (rest > 0) named.push(plural(rest, '{{count}} more loop', '{{count}} more loops'));
  const problem: Problem = {
    kind: 'interrupted',
    message: t('Loop X was not running, and since {{time}} it missed {{loops}}.', {
      time: localTime(instant(Math.min(...missed.map(({ first }) => first))), clock),
      loops: series(named),
    }),
    fix: t('Each loop catches up in one run.'),
  };
  ledger.alerts.put({ key: MISSED, since: instant(now), problem, sources: [MISSED], dismissed: false });
  notifyOwner(context, {
    title: t('Loop X is back'),
    body: describeProblem(problem),
    place: { screen: 'today' },
  });
}

/** It is news and no standing problem, so it goes after a day. */
export function forgetDowntime(context: Context): undefined {
  const alert = context.ledger.alerts.get(MISSED);
  if (alert && context.clock.now() >= Date.parse(alert.since) + DAY) setAlerts(context, MISSED, []);
}
