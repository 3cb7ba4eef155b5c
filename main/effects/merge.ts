import { mergeDigests } from '../../core/digest.ts';
import { suspectsIn } from '../backups/caution.ts';
import type { Context } from '../context.ts';
import { quietHoursEnd } from '../notices.ts';
import { closeBatch } from './batch.ts';
import { journalMessage } from './door.ts';

/** Once quiet hours are over, each channel gets all that they held as one message. */
export function mergeQuietMessages(context: Context): void {
  const { ledger, live } = context;
  if (quietHoursEnd(context) !== undefined) return;
  const held = ledger.batches
    .inState('open')
    .filter(({ id, madeInQuietHours, tries }) => madeInQuietHours && tries === 0 && !live.deliveries.has(id))
    .filter((batch) => suspectsIn(context, batch).length === 0)
    .flatMap((batch) =>
      ledger.effects
        .of(batch.id)
        .flatMap(({ account, effect, status }) =>
          effect.kind === 'message.send' && status === 'proposed'
            ? [{ batch, account, digest: effect.digest }]
            : [],
        ),
    );
  for (const [account, messages] of Map.groupBy(held, (message) => message.account)) {
    // Messages for a channel that has been removed fail one by one, as they would have anyway.
    if (messages.length === 1 || !ledger.accounts.get(account)) continue;
    ledger.transaction(() => {
      journalMessage(context, account, mergeDigests(messages.map(({ digest }) => digest)));
      for (const { batch } of messages) closeBatch(context, batch, 'merged');
    });
  }
}
