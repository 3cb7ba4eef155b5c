import { t } from './i18n/index.ts';
import type { Problem } from './problem.ts';

/** With less than this, not even a start can be relied on. */
const LEAST_FREE_BYTES = 4_000_000;

/** For a disk as `statfs` describes it. One that reports no size, as some network disks do, passes. */
export function isFull({
  blocks,
  bavail,
  bsize,
}: {
  blocks: number;
  bavail: number;
  bsize: number;
}): boolean {
  return blocks > 0 && bavail * bsize < LEAST_FREE_BYTES;
}

export function isOutOfRoom(error: unknown): boolean {
  return error instanceof Error && 'code' in error && (error.code === 'ENOSPC' || error.code === 'EDQUOT');
}

export function diskFull(folder: string): Problem {
  return {
    kind: 'storage',
    message: t('The disk is full, so Loop X can record nothing in {{folder}} and sends nothing.', { folder }),
    fix: t('Free some space. Nothing is lost, and work goes on from where it stopped.'),
  };
}
