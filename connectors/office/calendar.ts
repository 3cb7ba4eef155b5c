import { z } from 'zod';
import { DAY, instant } from '../../core/basics.ts';
import type { Calendar, CalendarEvent } from '../../core/capabilities/calendar.ts';
import type { Peek } from '../../core/connector.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { clip, clippedLine } from '../../core/text/plain.ts';
import type { Api } from './api.ts';

export const MOST_DESCRIPTION_LENGTH = 20_000;
const PEEK = 7 * DAY;

/** Rooms, shared calendars, and the “unknown organizer” of a flight or a booking that Gmail has added. */
export function isGoogleSystemAddress(address: string): boolean {
  return /[@.]calendar\.google\.com$/.test(address);
}

/** A title, a name or a place, which either service may leave out. */
export const Words = z
  .string()
  .nullish()
  .transform((text) => clippedLine(text ?? '', 1000));

/** Anyone can send an invitation, so a link in one that is not a web address is dropped. */
export const WebLink = z
  .url({ protocol: /^https?$/ })
  .optional()
  .catch(undefined);

/** The calendar that the owner named, by its name in any letter case or by its id. */
export function chooseCalendar<Entry extends { id: string; name: string }>(
  api: Api,
  calendars: readonly Entry[],
  wanted: string,
): Entry {
  const chosen = calendars.find(
    ({ id, name }) => id === wanted || name.toLowerCase() === wanted.toLowerCase(),
  );
  if (chosen) return chosen;
  throw api.error({
    kind: 'invalid',
    message: t('This account has no calendar called “{{name}}”.', { name: wanted }),
    fix: t('Leave it empty for your main calendar, or enter one of these: {{names}}.', {
      names: clip(calendars.map(({ name }) => name).join(', '), 500),
    }),
    path: 'settings.calendar',
  });
}

export function byStart(events: readonly CalendarEvent[]): CalendarEvent[] {
  return events.toSorted((a, b) => a.start.localeCompare(b.start));
}

/** A range in milliseconds. An end that a peek leaves out is now, or a week from the other. */
export function spanOf(range: { from?: string; to?: string }): { from: number; to: number } {
  const end = range.to === undefined ? undefined : Date.parse(range.to);
  const unnamedStart = end !== undefined && end <= Date.now() ? end - PEEK : Date.now();
  const from = range.from === undefined ? unnamedStart : Date.parse(range.from);
  const to = end ?? from + PEEK;
  if (from <= to) return { from, to };
  return fail('invalid', t('The range must be two times, the earlier one first.'));
}

export async function peekAtCalendar(
  calendar: Calendar,
  range: { from?: string; to?: string },
): Promise<Peek> {
  const { from, to } = spanOf(range);
  const events = await calendar.events({ from: instant(from), to: instant(to) });
  return { items: events.map(({ title, start }) => ({ title, start })), errors: [] };
}
