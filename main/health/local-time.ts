import { currentLanguage } from '../../core/i18n/index.ts';
import type { Clock } from '../platform.ts';

/** A day and time for a sentence, as the owner's clock shows it. */
export function localTime(at: string, clock: Clock): string {
  const style = { dateStyle: 'medium', timeStyle: 'short', timeZone: clock.timeZone() } as const;
  return new Date(at).toLocaleString(currentLanguage(), style);
}
