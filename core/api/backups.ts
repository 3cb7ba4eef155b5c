import { z } from 'zod';
import { Instant } from '../basics.ts';
import { method, Nothing } from '../protocol/rpc.ts';

/** A checked copy of the ledger, with `loops.json` and the instructions as they were then. */
export const Backup = z.object({ id: z.string(), takenAt: Instant, bytes: z.number() });
export type Backup = z.infer<typeof Backup>;

/** These are answered while the engine is not running too. */
export const backupCalls = {
  /** Newest first. */
  'backup.list': method(Nothing, z.array(Backup)),
  'backup.now': method(Nothing, Backup),
  /** Without `id`, the newest that is sound. `keptIn` is the folder that holds what was replaced. */
  'backup.restore': method(
    z.object({ id: z.string().max(100).optional() }),
    z.object({ backup: Backup, keptIn: z.string() }),
  ),
};
