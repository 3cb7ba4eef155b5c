import { DAY, HOUR } from '../../core/basics.ts';
import type { Platform } from '../platform.ts';
import { listBackups } from './shelf.ts';

/** Returns a function that says whether to try the daily backup now. After a try, it says no for an hour. */
export function backupTimer({ dataFolder, clock }: Platform): () => boolean {
  let triedAt = -Infinity;
  return () => {
    const now = clock.now();
    // Both ways, or a clock that was once far ahead would stop the backups until then.
    const isWithin = (span: number, time: number): boolean => Math.abs(now - time) < span;
    const hasRecent = listBackups(dataFolder).some(({ takenAt }) => isWithin(DAY, Date.parse(takenAt)));
    if (hasRecent || isWithin(HOUR, triedAt)) return false;
    triedAt = now;
    return true;
  };
}
