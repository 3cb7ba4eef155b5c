import { DAY, HOUR, MINUTE } from '../../core/basics.ts';
import type { Platform } from '../platform.ts';
import { listBackups } from './shelf.ts';

/** Returns a function that says whether to try the daily backup now. After a try, it says no for an hour. */
export function backupTimer({ dataFolder, clock }: Platform): () => boolean {
  let triedAt = -Infinity;
  return () => {
    const now = clock.now();
    // A time to come was read off a wrong clock, and must not stop the backups until then.
    const isWithin = (span: number, time: number): boolean => time <= now + MINUTE && now - time < span;
    const [newest] = listBackups(dataFolder);
    const hasRecent = newest && isWithin(DAY, Date.parse(newest.takenAt));
    if (hasRecent || isWithin(HOUR, triedAt)) return false;
    triedAt = now;
    return true;
  };
}
