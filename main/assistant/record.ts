import { randomBytes } from 'node:crypto';
import { isUnderWay, type Conversation } from '../../core/api/assistant.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Context } from '../context.ts';
import type { ExchangeRow } from '../ledger/conversations.ts';

/** Short enough to type. */
export function shortId(): string {
  return randomBytes(6).toString('hex');
}

export function conversationNamed({ ledger }: Context, id: string): Conversation {
  return (
    ledger.conversations.get(id) ??
    fail('not-found', t('There is no conversation “{{id}}”.', { id }), {
      fix: t('It may have been deleted.'),
    })
  );
}

/** A conversation's messages that have not settled, oldest first. */
export function underWay({ ledger }: Context, conversation: string): ExchangeRow[] {
  return ledger.exchanges.open().filter((exchange) => exchange.conversation === conversation);
}

/** An exchange that has settled stays as it is, so a late word from a worker cannot undo a Stop. */
export function changeExchange({ ledger, changes }: Context, id: string, change: Partial<ExchangeRow>): void {
  const exchange = ledger.exchanges.get(id);
  if (!exchange || !isUnderWay(exchange)) return;
  ledger.exchanges.put({ ...exchange, ...change });
  changes.announce('assistant');
}

/** At a start. Nobody may be waiting for these answers any more, so no model is spent on them unasked. */
export function abandonExchanges(context: Context): void {
  const message = t('Loop X quit before this was answered.');
  for (const { id } of context.ledger.exchanges.open())
    changeExchange(context, id, { state: 'failed', problem: { kind: 'interrupted', message } });
}
