import { z } from 'zod';
import { shortHash } from '../../../connectors/short-hash.ts';
import { DAY, instant, Instant } from '../../../core/basics.ts';
import type { CalendarEvent } from '../../../core/capabilities/calendar.ts';
import { plural } from '../../../core/i18n/index.ts';
import { clip } from '../../../core/text/plain.ts';
import { accountsWith } from '../../runtime/accounts.ts';
import type { Turn } from '../../runtime/loop.ts';
import { isGap, tryToRead, type Gap } from '../../runtime/readings.ts';
import { everyoneIn, ownOf, recallOwnAddresses, whyNoBrief, type Own } from './people.ts';

/** Past a long weekend, so that a schedule of working hours still wakes for the first meeting after it. */
const AHEAD = 5 * DAY;
const FARTHEST_BACK = 7 * DAY;
const MOST_KEPT = 40;
const MOST_KEPT_ATTENDEES = 100;
const LONGEST_KEPT_TEXT = 8000;
const HASH_LENGTH = 12;

export interface Meeting extends CalendarEvent {
  readonly series: string;
  readonly account: string;
}

const Person = z.object({
  name: z.string(),
  address: z.string(),
  isOwner: z.boolean(),
  isResource: z.boolean(),
  response: z.enum(['accepted', 'declined', 'tentative', 'unknown']),
});

const KeptMeeting = z.object({
  series: z.string(),
  account: z.string(),
  uid: z.string(),
  recurring: z.boolean(),
  title: z.string(),
  description: z.string(),
  location: z.string(),
  start: Instant,
  end: Instant,
  allDay: z.boolean(),
  organiser: Person.optional(),
  attendees: z.array(Person),
  url: z.string().optional(),
  joinUrl: z.string().optional(),
});

const LastLook = z.object({
  /** When the loop first looked. What had ended by then was never missed. */
  since: Instant,
  at: Instant,
  /** The next meetings, which are briefed from here while their calendar cannot be read. */
  meetings: z.array(KeptMeeting),
  /** By likeness, so that a meeting keeps its name whichever of its calendars answers. */
  series: z.record(z.string(), z.string()),
  own: z.array(z.string()),
});
type LastLook = z.infer<typeof LastLook>;

export interface Diary {
  /** Those that deserve a brief, each once, by start. */
  readonly meetings: readonly Meeting[];
  readonly passedOver: readonly { meeting: Meeting; why: string }[];
  /** The owner's addresses, as the calendars know them. */
  readonly own: Own;
  readonly gaps: readonly Gap[];
}

export function recallLastLook(turn: Turn): Promise<LastLook | undefined> {
  return turn.recall('diary', LastLook);
}

/** Reads every calendar, from the last look to some days ahead. */
export async function readDiary(turn: Turn, now: number): Promise<Diary> {
  const last = await recallLastLook(turn);
  const range = { from: instant(lookBackTo(last, now)), to: instant(now + AHEAD) };
  const readings = await Promise.all(
    accountsWith(turn, 'calendar').map((id) => tryToRead(turn, id, () => readCalendar(turn, id, range))),
  );
  const gaps = readings.filter(isGap);
  const kept = last?.meetings.filter(({ account }) => gaps.some(({ source }) => source === account)) ?? [];
  const copies = [...readings.flatMap((reading) => (isGap(reading) ? [] : reading.value)), ...kept];

  const flagged = copies.flatMap(everyoneIn).filter(({ isOwner }) => isOwner);
  const own = ownOf([...flagged.map(({ address }) => address), ...(gaps.length > 0 && last ? last.own : [])]);
  const allOwn = ownOf([...own, ...(await recallOwnAddresses(turn))]);
  const judged = eachOnce(copies, last?.series ?? {}).map((same) => judge(same, allOwn));
  const meetings = judged.flatMap(({ meeting, why }) => (why ? [] : [meeting]));

  await turn.remember('diary', {
    since: last?.since ?? instant(now),
    at: gaps.length > 0 && last ? last.at : instant(now),
    meetings: meetings
      .filter(({ end }) => Date.parse(end) > now)
      .slice(0, MOST_KEPT)
      .map(shortened),
    series: Object.fromEntries(meetings.map((meeting) => [likenessOf(meeting), meeting.series])),
    own: [...own],
  });
  const passedOver = judged.flatMap(({ meeting, why }) => (why ? [{ meeting, why }] : []));
  return { meetings, passedOver, own, gaps };
}

/** At least a day, so that a run which died after its look loses no record of a missed meeting. */
function lookBackTo(last: LastLook | undefined, now: number): number {
  if (!last) return now;
  const from = Math.min(Date.parse(last.at), now - DAY);
  return Math.min(now, Math.max(from, Date.parse(last.since), now - FARTHEST_BACK));
}

async function readCalendar(
  turn: Turn,
  account: string,
  range: { from: string; to: string },
): Promise<Meeting[]> {
  const events = await (await turn.job.capability(account, 'calendar')).events(range);
  turn.record({ type: 'read', account, what: plural(events.length, '{{count}} event', '{{count}} events') });
  return events.map((event) => ({ ...event, account, series: shortHash(event.uid, HASH_LENGTH) }));
}

/** Groups the copies of each meeting, by start. Copies share a UID, or else a title and an organiser. */
function eachOnce(copies: readonly Meeting[], named: LastLook['series']): [Meeting, ...Meeting[]][] {
  const groups = new Map<string, [Meeting, ...Meeting[]]>();
  for (const copy of copies) {
    const likeness = likenessOf(copy);
    const names = [`${copy.start} ${copy.uid}`, likeness];
    const known = names.map((name) => groups.get(name)).find(Boolean);
    const meeting = { ...copy, series: known?.[0].series ?? named[likeness] ?? copy.series };
    known?.push(meeting);
    const group = known ?? [meeting];
    for (const name of names) groups.set(name, group);
  }
  return [...new Set(groups.values())].toSorted(([a], [b]) => a.start.localeCompare(b.start));
}

/** A meeting that was declined at one address and accepted at another takes place. */
function judge(same: [Meeting, ...Meeting[]], own: Own): { meeting: Meeting; why?: string } {
  const meeting = same.find((copy) => !whyNoBrief(copy, own)) ?? same[0];
  return { meeting, why: whyNoBrief(meeting, own) };
}

function likenessOf(meeting: CalendarEvent): string {
  const host = everyoneIn(meeting)[0]?.address ?? meeting.uid;
  return shortHash(
    `${meeting.start} ${meeting.end} ${host} ${meeting.title.trim().toLowerCase()}`,
    HASH_LENGTH,
  );
}

function shortened(meeting: Meeting): Meeting {
  const description = clip(meeting.description, LONGEST_KEPT_TEXT);
  return { ...meeting, description, attendees: meeting.attendees.slice(0, MOST_KEPT_ATTENDEES) };
}
