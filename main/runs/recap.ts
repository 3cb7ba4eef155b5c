import { URGENT } from '../../core/loops/inbox-settings.ts';
import { mailOf, senderName, VIP_NOTICE } from '../../core/loops/inbox.ts';
import type { Recap } from '../../core/recap.ts';
import type { Context } from '../context.ts';
import { titleOf } from '../loops/kinds.ts';

export function recapFor(context: Context, asker: string, since: string): Recap {
  const { ledger, loops } = context;
  const tallies = ledger.items.tallySince(since);
  const ids = new Set([...loops.all().map(({ id }) => id), ...tallies.map(({ loop }) => loop)]);
  ids.delete(asker);
  return {
    loops: [...ids].map((id) => {
      const loop = loops.get(id);
      const own = tallies.filter((tally) => tally.loop === id);
      return {
        title: loop ? titleOf(loop) : id,
        outcomes: Object.fromEntries(own.map(({ outcome, count }) => [outcome, count])),
        trouble: troubleOf(context, id),
      };
    }),
    urgentMail: ledger.items.urgentSince(since).flatMap((item) => {
      if (item.key.endsWith(VIP_NOTICE)) return { text: item.title, detail: item.reference, url: item.url };
      const mail = mailOf(item);
      return mail?.category === URGENT
        ? { text: item.title, detail: senderName(mail.from), url: item.url }
        : [];
    }),
    awaitingReview: ledger.cards.count(),
  };
}

/** A run's reason never holds a confidential item's words, which its problem may. */
function troubleOf({ ledger }: Context, loop: string): string | undefined {
  const [last] = ledger.runs.list({ loop, status: ['done', 'failed', 'waiting'], limit: 1 });
  return last?.problem && last.status !== 'done' ? last.reason : undefined;
}
