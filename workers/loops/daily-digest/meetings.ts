import { instant } from '../../../core/basics.ts';
import { isDeclined, type CalendarEvent } from '../../../core/capabilities/calendar.ts';
import type { DigestLine } from '../../../core/digest.ts';
import { currentLanguage, plural, t } from '../../../core/i18n/index.ts';
import { nextMidnight } from '../../../core/schedule.ts';
import { clippedLine, fold } from '../../../core/text/plain.ts';
import type { Turn } from '../../runtime/loop.ts';
import { gather, type Gathered } from '../../runtime/queue.ts';

/** What is left of today, each meeting once however many calendars hold it. */
export async function todaysMeetings(turn: Turn, now: number): Promise<Gathered<DigestLine>> {
  const { timeZone } = turn;
  const range = { from: instant(now), to: instant(nextMidnight(timeZone, now)) };
  const found = await gather(
    turn,
    'calendar',
    async (account) => (await turn.job.capability(account, 'calendar')).events(range),
    (count) => plural(count, '{{count}} event', '{{count}} events'),
  );
  const attended = found.entries.filter((event) => !event.allDay && !isDeclined(event));
  const once = new Map(attended.map((event) => [`${event.start} ${fold(event.title)}`, event]));
  const entries = [...once.values()]
    .toSorted((a, b) => a.start.localeCompare(b.start))
    .map((event) => ({
      text: `${hoursOf(event, timeZone)} ${clippedLine(event.title, 140) || t('Untitled meeting')}`,
      url: event.joinUrl ?? event.url,
    }));
  return { ...found, entries };
}

function hoursOf({ start, end }: CalendarEvent, timeZone: string): string {
  const format = new Intl.DateTimeFormat(currentLanguage(), { hour: 'numeric', minute: '2-digit', timeZone });
  return format.formatRange(new Date(start), new Date(end));
}
