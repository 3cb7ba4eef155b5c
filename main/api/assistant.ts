import type { assistantCalls } from '../../core/api/assistant.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { offerView } from '../assistant/card.ts';
import { ask, awaitExchange, removeConversation, stopConversation } from '../assistant/commands.ts';
import { confirmOffer, dismissOffer } from '../assistant/decide.ts';
import { conversationNamed } from '../assistant/record.ts';
import type { Talks } from '../assistant/talk.ts';
import { exchangeView, exchangeViews } from '../assistant/views.ts';
import type { Context } from '../context.ts';

export function assistantHandlers(context: Context): Handlers<typeof assistantCalls> {
  const { ledger } = context;
  const talks: Talks = new Map();
  return {
    'assistant.list'() {
      const busy = new Set(ledger.exchanges.open().map(({ conversation }) => conversation));
      return ledger.conversations.all().map((each) => ({ ...each, isBusy: busy.has(each.id) }));
    },
    'assistant.show': ({ id }) => ({
      ...conversationNamed(context, id),
      exchanges: exchangeViews(context, id),
    }),
    'assistant.ask': async (asked) => exchangeView(context, await ask(context, talks, asked)),
    'assistant.wait': async ({ id }) => exchangeView(context, await awaitExchange(context, id)),
    'assistant.stop': ({ id }) => stopConversation(context, talks, id),
    'assistant.remove': ({ id }) => removeConversation(context, talks, id),
    'assistant.cards': () => ledger.offers.open().map((offer) => offerView(context, offer)),
    'assistant.confirm': async ({ id, edited }) =>
      offerView(context, await confirmOffer(context, id, edited)),
    'assistant.dismiss': ({ id }) => offerView(context, dismissOffer(context, id)),
  };
}
