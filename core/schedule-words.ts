import cronstrue from 'cronstrue';
import 'cronstrue/locales/zh_CN.js';
import { currentLanguage, plural, t } from './i18n/index.ts';

/** A schedule as people say it. `time` is HH:MM, and days count from Sunday as 0. */
export type Rhythm =
  | { readonly kind: 'weekdays' | 'daily'; readonly time: string }
  | { readonly kind: 'weekly'; readonly time: string; readonly days: readonly number[] }
  | { readonly kind: 'hours' | 'minutes'; readonly every: number }
  | { readonly kind: 'custom'; readonly cron: string };

/** Only steps that divide a day or an hour: cron restarts any other, so "every 5 hours" would be untrue. */
export const STEPS = { hours: [1, 2, 3, 4, 6, 8, 12], minutes: [5, 10, 15, 20, 30] };

export function rhythmOf(cron: string): Rhythm {
  const text = cron.trim().split(/\s+/).join(' ');

  const [, minute, hour, days] =
    /^([0-5]?\d) ([01]?\d|2[0-3]) \* \* (\*|1-5|[0-7](?:,[0-7])*)$/.exec(text) ?? [];
  if (minute && hour && days) {
    const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
    if (days === '*') return { kind: 'daily', time };
    if (days === '1-5') return { kind: 'weekdays', time };
    return { kind: 'weekly', time, days: [...new Set(days.split(',').map((day) => Number(day) % 7))] };
  }

  if (text === '0 * * * *') return { kind: 'hours', every: 1 };
  const hours = STEPS.hours.find((every) => text === `0 */${every} * * *`);
  if (hours) return { kind: 'hours', every: hours };
  const minutes = STEPS.minutes.find((every) => text === `*/${every} * * * *`);
  return minutes ? { kind: 'minutes', every: minutes } : { kind: 'custom', cron };
}

export function cronOf(rhythm: Rhythm): string {
  switch (rhythm.kind) {
    case 'weekdays':
      return cronAt(rhythm.time, '1-5');
    case 'daily':
      return cronAt(rhythm.time, '*');
    case 'weekly':
      return cronAt(rhythm.time, rhythm.days.toSorted((a, b) => a - b).join(','));
    case 'hours':
      return rhythm.every === 1 ? '0 * * * *' : `0 */${rhythm.every} * * *`;
    case 'minutes':
      return `*/${rhythm.every} * * * *`;
    case 'custom':
      return rhythm.cron;
  }
}

function cronAt(time: string, days: string): string {
  const [hour, minute] = time.split(':').map(Number);
  return `${minute} ${hour} * * ${days}`;
}

/** Such as "Weekdays at 10:00". What cannot be worded comes back as it was written. */
export function scheduleInWords(cron: string): string {
  if (cron === '') return t('When it is spoken to');
  const rhythm = rhythmOf(cron);
  switch (rhythm.kind) {
    case 'weekdays':
      return t('Weekdays at {{time}}', { time: rhythm.time });
    case 'daily':
      return t('Every day at {{time}}', { time: rhythm.time });
    case 'weekly': {
      const days = new Intl.ListFormat(currentLanguage()).format(
        rhythm.days.map((day) => dayName(day, 'long')),
      );
      return t('Every {{days}} at {{time}}', { days, time: rhythm.time });
    }
    case 'hours':
      return plural(rhythm.every, 'Every hour', 'Every {{count}} hours');
    case 'minutes':
      return t('Every {{count}} minutes', { count: rhythm.every });
    case 'custom':
      return customInWords(cron);
  }
}

export function dayName(day: number, weekday: 'long' | 'short'): string {
  const firstSunday = 4;
  const date = Date.UTC(1970, 0, firstSunday + day);
  return new Intl.DateTimeFormat(currentLanguage(), { weekday, timeZone: 'UTC' }).format(date);
}

function customInWords(cron: string): string {
  try {
    const locale = currentLanguage().replace('-', '_');
    return cronstrue.toString(cron, { locale, use24HourTimeFormat: true });
  } catch {
    return cron;
  }
}
