import type { LoopConfig } from '../../core/loop-config.ts';
import type { Context } from '../context.ts';
import type { Ledger } from '../ledger/index.ts';
import { writeInstructions } from '../loops/instructions.ts';

/** The entry's mark goes along when the entry is renamed, copied or put back. The ledger's outlasts any edit. */
export function awaitsAcceptance(ledger: Ledger, loop: LoopConfig): boolean {
  return Boolean(loop.awaitsAcceptance ?? ledger.imports.get(loop.id));
}

/** A stranger's instructions must not pass to the next loop that gets this id. */
export function discardImport(context: Context, id: string): void {
  writeInstructions(context, id, '');
  context.ledger.imports.remove(id);
}

/** For an import whose entry was deleted by hand. On a Mac, ids that differ only in case share one file. */
export function discardOrphanedImport(context: Context, id: string): void {
  for (const { loop } of context.ledger.imports.all())
    if (loop.toLowerCase() === id.toLowerCase()) discardImport(context, loop);
}
