import { DAY, instant } from '../../core/basics.ts';
import type { Context } from '../context.ts';
import { isPaused } from '../scheduler/pause.ts';
import { allBots } from './bot.ts';
import { reportChanges } from './changes.ts';
import { claimChatWakes } from './claim.ts';
import { judgeMessages, keptSince } from './hear.ts';
import { superviseListener } from './listener.ts';
import { tellOfCards } from './review.ts';

/** The scheduler's step for bots. Returns when it is next needed. */
export function tendBots(context: Context): number {
  judgeMessages(context);
  reportChanges(context);
  const bots = allBots(context);
  for (const bot of bots) if (!isPaused(context, bot.id)) tellOfCards(context, bot);
  return Math.min(superviseListener(context, bots), ...bots.map((bot) => claimChatWakes(context, bot)));
}

export function pruneChats(context: Context, historyCutoff: string): void {
  const { ledger, clock, loops } = context;
  // A bot that was taken out of loops.json by hand keeps its seat until now, in case that was a slip.
  for (const { bot } of ledger.seats.all()) if (!loops.get(bot) && !loops.problem()) ledger.seats.remove(bot);
  ledger.chatMessages.prune(keptSince(context));
  // A budget looks back one day.
  ledger.chatWakes.prune(instant(clock.now() - DAY));
  for (const { id, approvedAt } of ledger.approvedChanges.all())
    if (approvedAt < historyCutoff) ledger.approvedChanges.remove(id);
}
