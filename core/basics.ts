import { z } from 'zod';
import { t } from './i18n/index.ts';

/** A moment in UTC, as `toISOString` writes it. Stored and sent this way, so it sorts as text. */
export const Instant = z.iso.datetime().max(40);

export function instant(time: number | Date): string {
  return new Date(time).toISOString();
}

/** The id of a loop or an account. It is safe in a file name and on a command line. */
export const Id = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,47}$/i, {
  error: () => t('Use up to 48 letters, digits, dashes or underscores, starting with a letter or digit.'),
});

/** What a caller names something by, whether or not it exists: an id, a key, a path or an address. */
export const Reference = z.string().max(4000);

export const Settings = z.record(z.string(), z.unknown());
export type Settings = z.infer<typeof Settings>;

export const Environment = z.record(z.string(), z.string());
export type Environment = z.infer<typeof Environment>;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
