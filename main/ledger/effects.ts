import type { Database } from 'better-sqlite3';
import { z } from 'zod';
import { EffectView } from '../../core/api/runs.ts';
import { Instant } from '../../core/basics.ts';
import { documents } from './documents.ts';

const EffectRow = EffectView.omit({ nextTryAt: true }).extend({
  batch: z.string(),
  position: z.number(),
  /** How often it was sent with no answer. */
  losses: z.number().optional(),
  /** When a look-up first found nothing, since it was last sent. */
  absentAt: Instant.optional(),
  /** The time of the restore after which it was looked up, and whether that look-up found it. */
  soughtAfter: Instant.optional(),
  wasThere: z.boolean().optional(),
});
export type EffectRow = z.infer<typeof EffectRow>;

/** The journal of every outside write. */
export interface EffectsTable {
  put(effect: EffectRow): EffectRow;
  get(key: string): EffectRow | undefined;
  of(batch: string): EffectRow[];
}

export function effectsTable(db: Database): EffectsTable {
  const rows = documents(db, 'effects', EffectRow);
  return {
    put: rows.put,
    get: (key) => rows.one('WHERE key = ?', key),
    of: (batch) => rows.all('WHERE batch = ? ORDER BY position', batch),
  };
}
