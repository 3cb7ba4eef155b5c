import type { CalendarEvent } from '../../../core/capabilities/calendar.ts';
import { currentLanguage, t } from '../../../core/i18n/index.ts';
import { clippedLine } from '../../../core/text/plain.ts';

const DATE = { weekday: 'short', month: 'short', day: 'numeric' } as const;
const TIME = { hour: 'numeric', minute: '2-digit' } as const;

export function titleOf({ title }: CalendarEvent): string {
  return clippedLine(title, 140) || t('Untitled meeting');
}

export function day(at: string, timeZone: string): string {
  return new Date(at).toLocaleString(currentLanguage(), { ...DATE, timeZone });
}

export function dayAndTime(at: string, timeZone: string): string {
  return new Date(at).toLocaleString(currentLanguage(), { ...DATE, ...TIME, timeZone });
}

export function timeSpan({ start, end }: CalendarEvent, timeZone: string): string {
  const format = new Intl.DateTimeFormat(currentLanguage(), { ...DATE, ...TIME, timeZone });
  return format.formatRange(new Date(start), new Date(end));
}

export function listOf(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
