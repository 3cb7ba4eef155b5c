import { instant, MINUTE } from '../../core/basics.ts';
import type { Level } from '../../core/bots/seat.ts';
import type { ChatChannel } from '../../core/capabilities/chat.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { clippedLine, fold } from '../../core/text/plain.ts';
import { accountsNamed } from '../accounts/registry.ts';
import type { Context } from '../context.ts';
import { removeCard } from '../effects/cards.ts';
import { keyOf } from '../effects/door.ts';
import { titleOf } from '../loops/kinds.ts';
import { runJob } from '../supervisor/job.ts';
import { changeSeat, type Bot } from './bot.ts';
import { hasRoomForRequest, putRequest } from './cards.ts';

export function joinedChannels(context: Context, { account }: Bot): Promise<ChatChannel[]> {
  return runJob(context, {
    name: 'chat.channels',
    input: { account },
    grant: { accounts: accountsNamed(context.ledger, [account]), effects: [] },
    limitMs: 2 * MINUTE,
  });
}

export function matching<Channel extends ChatChannel>(channels: readonly Channel[], name: string): Channel[] {
  const byId = channels.filter(({ id }) => id === name);
  const bare = (text: string): string => fold(text).replace(/^#/, '');
  return byId.length > 0 ? byId : channels.filter((channel) => bare(channel.name) === bare(name));
}

export function channelNamed<Channel extends ChatChannel>(
  channels: readonly Channel[],
  name: string,
): Channel {
  const [found, ...others] = matching(channels, name);
  if (!found) {
    fail('not-found', t('The bot is in no channel named “{{name}}”.', { name }), {
      fix: t('Invite it to the channel first.'),
    });
  }
  if (others.length > 0)
    fail('invalid', t('Several channels are named “{{name}}”.', { name }), { fix: t('Give its id.') });
  return found;
}

export function admitChannel(context: Context, { id, seat }: Bot, channel: ChatChannel, level: Level): void {
  const before = seat.channels.find((one) => one.id === channel.id);
  const admitted = { ...channel, level, admittedAt: before?.admittedAt ?? instant(context.clock.now()) };
  changeSeat(context, id, {
    channels: before
      ? seat.channels.with(seat.channels.indexOf(before), admitted)
      : [...seat.channels, admitted],
  });
  removeCard(context, cardOf(id, channel));
}

export function dismissChannel(context: Context, { id, seat }: Bot, name: string): void {
  if (matching(seat.channels, name).length === 0) {
    fail('not-found', t('No admitted channel is named “{{name}}”.', { name }), {
      fix: t('See the admitted channels on the bot’s page, or with “loopx bot show”.'),
    });
  }
  const channel = channelNamed(seat.channels, name);
  changeSeat(context, id, { channels: seat.channels.filter((one) => one !== channel) });
  context.ledger.chatMessages.forgetChannel(id, channel.id);
  context.changes.announce('status');
}

/** The owner's own invitation admits the channel. Anyone else's, or one of unknown origin, only asks. */
export function onInvitation(context: Context, bot: Bot, channel: ChatChannel, by: string | undefined): void {
  if (bot.seat.channels.some(({ id }) => id === channel.id)) return;
  if (by !== undefined && by === bot.seat.owner?.id) return admitChannel(context, bot, channel, 'mentions');
  const id = cardOf(bot.id, channel);
  if (context.ledger.cards.get(id) || !hasRoomForRequest(context, bot)) return;
  const values = { bot: titleOf(bot.loop), channel: clippedLine(channel.name, 100) };
  putRequest(context, bot, {
    id,
    title: t('Admit {{bot}} to #{{channel}}?', values),
    reason: t('It says nothing there until you approve. Everyone in the channel can read its answers.'),
    bot: { type: 'channel', channel },
  });
}

function cardOf(bot: string, channel: ChatChannel): string {
  return keyOf(bot, 'channel', channel.id);
}
