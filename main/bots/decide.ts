import type { Approval } from '../../core/api/review.ts';
import { t } from '../../core/i18n/index.ts';
import type { Context } from '../context.ts';
import { removeCard } from '../effects/cards.ts';
import type { Card } from '../ledger/cards.ts';
import { botNamed, findBot } from './bot.ts';
import { declineChange, startChange } from './changes.ts';
import { admitChannel } from './channels.ts';

/** The card goes in the same transaction, so of two answers only the first does anything. */
export function approveRequest(context: Context, { id, loop = '', bot: matter }: Card): Approval {
  const bot = botNamed(context, loop);
  const message = context.ledger.transaction(() => {
    removeCard(context, id);
    if (matter?.type === 'change') return startChange(context, bot, id, matter);
    if (matter?.type !== 'channel') return t('Done.');
    admitChannel(context, bot, matter.channel, 'mentions');
    return t('It now answers mentions in #{{channel}}.', { channel: matter.channel.name });
  });
  return { status: 'done', message, effects: [] };
}

export function rejectRequest(context: Context, { id, loop = '', bot: matter }: Card): void {
  const bot = findBot(context, loop);
  if (bot && matter?.type === 'change') declineChange(context, bot, id, matter);
}
