import { DAY, HOUR, MINUTE, SECOND } from '../../core/basics.ts';
import { currentLanguage, t } from '../../core/i18n/index.ts';

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

/** Making a format costs far more than using one, so each is made once for a language. */
function kept<Options, Format>(
  Maker: new (language: string, options: Options) => Format,
): (options: Options) => Format {
  const formats = new Map<string, Format>();
  return (options) => {
    const key = JSON.stringify([currentLanguage(), options]);
    const format = formats.get(key) ?? new Maker(currentLanguage(), options);
    formats.set(key, format);
    return format;
  };
}

const dateFormat = kept<Intl.DateTimeFormatOptions, Intl.DateTimeFormat>(Intl.DateTimeFormat);
const numberFormat = kept<Intl.NumberFormatOptions, Intl.NumberFormat>(Intl.NumberFormat);
const listFormat = kept<Intl.ListFormatOptions, Intl.ListFormat>(Intl.ListFormat);

function formatDate(at: string | Date, options: Intl.DateTimeFormatOptions): string {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return String(at);
  if (options.timeZone) return dateFormat(options).format(date);
  // A format stays in the zone that it was made in, and a laptop travels. So the offset is applied here.
  return dateFormat({ ...options, timeZone: 'UTC' }).format(
    date.getTime() - date.getTimezoneOffset() * MINUTE,
  );
}

/** Such as "Today, 10:00", "Mon 10:00" in the coming week, or "Mon, Mar 2, 10:00". */
export function moment(at: string, now = new Date()): string {
  const date = new Date(at);
  const time = formatDate(date, CLOCK);
  // Rounded, because a day on which the clocks change is not 24 hours long.
  const days = Math.round((new Date(at).setHours(0, 0, 0, 0) - new Date(now).setHours(0, 0, 0, 0)) / DAY);
  if (days === 0) return t('Today, {{time}}', { time });
  if (days === 1) return t('Tomorrow, {{time}}', { time });
  if (days === -1) return t('Yesterday, {{time}}', { time });
  if (days > 1 && days < 7) return formatDate(date, { weekday: 'short', ...CLOCK });
  const year = Math.abs(days) > 180 ? 'numeric' : undefined;
  return formatDate(date, { weekday: 'short', year, month: 'short', day: 'numeric', ...CLOCK });
}

export function momentIn(at: string, timeZone: string | undefined): string {
  return formatDate(at, { weekday: 'short', month: 'short', day: 'numeric', ...CLOCK, timeZone });
}

export function clockTime(at: string): string {
  return formatDate(at, { ...CLOCK, second: '2-digit' });
}

export function longDate(date: Date): string {
  return formatDate(date, { weekday: 'long', month: 'long', day: 'numeric' });
}

export function shortDate(date: Date): string {
  return formatDate(date, { month: 'short', day: 'numeric' });
}

function amount(value: number, unit: string, maximumFractionDigits: number): string {
  return numberFormat({ style: 'unit', unit, maximumFractionDigits }).format(value);
}

export function duration(milliseconds: number): string {
  if (milliseconds >= HOUR) return amount(milliseconds / HOUR, 'hour', 1);
  if (milliseconds >= MINUTE) return amount(milliseconds / MINUTE, 'minute', 0);
  return amount(milliseconds / SECOND, 'second', milliseconds < 10 * SECOND ? 1 : 0);
}

export function size(bytes: number): string {
  if (bytes >= 1e9) return amount(bytes / 1e9, 'gigabyte', 1);
  if (bytes >= 1e6) return amount(bytes / 1e6, 'megabyte', 1);
  return bytes >= 1e3 ? amount(bytes / 1e3, 'kilobyte', 1) : amount(bytes, 'byte', 0);
}

export function compact(value: number): string {
  return numberFormat({ notation: 'compact', maximumFractionDigits: 1 }).format(value);
}

export function percent(share: number): string {
  return numberFormat({ style: 'percent' }).format(share);
}

export function cost(dollars: number | null): string {
  if (dollars === null) return t('Unknown');
  return numberFormat({ style: 'currency', currency: 'USD' }).format(dollars);
}

export function listed(names: readonly string[]): string {
  return listFormat({}).format(names);
}

/** Separate facts on one line. */
export function dotted(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}
