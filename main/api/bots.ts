import type { botCalls, BotView } from '../../core/api/bots.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import type { Handlers } from '../../core/protocol/rpc.ts';
import { allBots, botNamed } from '../bots/bot.ts';
import { admitChannel, channelNamed, dismissChannel, joinedChannels, matching } from '../bots/channels.ts';
import { reconnect } from '../bots/listener.ts';
import { startPairing, unpair } from '../bots/pairing.ts';
import { botView } from '../bots/view.ts';
import { cancelReminder, reminderIn } from '../bots/wakes.ts';
import type { Context } from '../context.ts';
import { catchUp } from '../scheduler/tick.ts';

export function botHandlers(context: Context): Handlers<typeof botCalls> {
  const { ledger } = context;
  const viewOf = (id: string): BotView => botView(context, botNamed(context, id));
  return {
    'bot.list'() {
      catchUp(context);
      return allBots(context).map((bot) => botView(context, bot));
    },
    'bot.pair': ({ id }) => startPairing(context, botNamed(context, id)),
    'bot.unpair'({ id }) {
      unpair(context, botNamed(context, id));
      return viewOf(id);
    },
    'bot.channels': ({ id }) => joinedChannels(context, botNamed(context, id)),
    async 'bot.admit'({ id, channel: name, level }) {
      const bot = botNamed(context, id);
      // Muting a channel must work with no network.
      const isAdmitted = matching(bot.seat.channels, name).length > 0;
      const channel = channelNamed(isAdmitted ? bot.seat.channels : await joinedChannels(context, bot), name);
      admitChannel(context, botNamed(context, id), channel, level);
      return viewOf(id);
    },
    'bot.dismiss'({ id, channel }) {
      dismissChannel(context, botNamed(context, id), channel);
      return viewOf(id);
    },
    'bot.reconnect'({ id }) {
      botNamed(context, id);
      reconnect(context);
      return viewOf(id);
    },
    'bot.cancelReminder'({ id, ...place }) {
      if (!cancelReminder(context, botNamed(context, id).id, place))
        fail('not-found', t('That thread has no reminder.'));
      context.changes.announce('status');
      return viewOf(id);
    },
    'bot.threads': ({ id, limit }) =>
      ledger.chatMessages.lastOfThreads(botNamed(context, id).id, limit).map((last) => ({
        channel: last.channel,
        thread: last.thread,
        first: ledger.chatMessages.firstInThread(id, last) ?? last,
        last,
        remindAt: reminderIn(context, id, last)?.at,
      })),
    'bot.thread': ({ id, ...place }) => ledger.chatMessages.inThread(botNamed(context, id).id, place),
  };
}
