import { Option, type Command } from 'commander';
import type { BotView, HeardMessage } from '../../core/api/bots.ts';
import { Level } from '../../core/bots/seat.ts';
import { oneLine } from '../../core/text/plain.ts';
import { pick, wholeNumber } from '../arguments.ts';
import type { Session } from '../session.ts';
import {
  brief,
  facts,
  indent,
  lines,
  paragraphs,
  problemText,
  section,
  table,
  when,
} from '../text/layout.ts';

export function addBotCommands(program: Command, session: Session): void {
  const bot = program
    .command('bot')
    .description('pair chat bots and admit their channels; “loop add bot” makes one');
  addReading(bot, session);
  addRights(bot, session);
}

function addReading(bot: Command, { api, report }: Session): void {
  bot
    .command('list')
    .description('list the bots')
    .action(async () => {
      const bots = await api('bot.list', {});
      const rows = bots.map(({ id, account, state, owner, channels }) => [
        id,
        account,
        state,
        owner?.name,
        channels.map(({ name }) => `#${name}`).join(' '),
      ]);
      const none = 'There are no bots yet. Add one with “loopx loop add bot ID --use ACCOUNT”.';
      report(bots, table(['bot', 'account', 'state', 'owner', 'channels'], rows) || none);
    });

  bot
    .command('show <id>')
    .description('show a bot’s connection, owner, channels and use')
    .action(async (name: string) => {
      const found = pick(await api('bot.list', {}), ({ id }) => id, {
        name,
        what: 'bot',
        otherwise: 'not-found',
      });
      report(found, botText(found));
    });

  bot
    .command('channels <id>')
    .description('list the channels that the bot has been invited to')
    .action(async (id: string) => {
      const channels = await api('bot.channels', { id });
      const rows = channels.map((channel) => [channel.id, `#${channel.name}`]);
      report(channels, table(['id', 'channel'], rows) || 'The bot is in no channel yet.');
    });

  bot
    .command('threads <id>')
    .description('list the threads that it has heard, and why each woke it or did not')
    .option('--limit <count>', 'how many', wholeNumber(200), 30)
    .action(async (id: string, { limit }: { limit: number }) => {
      const threads = await api('bot.threads', { id, limit });
      const rows = threads.map(({ channel, thread, last, remindAt }) => [
        channel,
        thread,
        when(last.at),
        brief(`${last.sender.name}: ${last.text}`),
        remindAt ? `Reminder ${when(remindAt)}` : last.verdict,
      ]);
      report(
        threads,
        table(['channel', 'thread', 'at', 'last', 'note'], rows) || 'It has heard nothing yet.',
      );
    });

  bot
    .command('thread <id> <channel> <thread>')
    .description('read one of those threads')
    .action(async (id: string, channel: string, thread: string) => {
      const messages = await api('bot.thread', { id, channel, thread });
      report(messages, paragraphs(...messages.map(messageText)) || 'It has heard nothing there.');
    });
}

function addRights(bot: Command, { api, report }: Session): void {
  const show = (view: BotView): void => report(view, botText(view));

  bot
    .command('pair <id>')
    .description('make a code with which you prove in chat that you are its owner')
    .action(async (id: string) => {
      const pairing = await api('bot.pair', { id });
      const advice =
        'Send the bot this code as a direct message within ten minutes. Whoever does becomes its owner.';
      report(pairing, paragraphs(advice, indent(pairing.code)));
    });

  bot
    .command('unpair <id>')
    .description('forget its owner; it then answers nobody')
    .action(async (id: string) => show(await api('bot.unpair', { id })));

  bot
    .command('admit <id> <channel>')
    .description('let it answer in a channel, or change what wakes it there')
    .addOption(new Option('--level <level>', 'what wakes it').choices(Level.options).default('mentions'))
    .action(async (id: string, channel: string, { level }: { level: Level }) =>
      show(await api('bot.admit', { id, channel, level })),
    );

  bot
    .command('dismiss <id> <channel>')
    .description('take an admission back, and forget what was said there')
    .action(async (id: string, channel: string) => show(await api('bot.dismiss', { id, channel })));

  bot
    .command('cancel-reminder <id> <channel> <thread>')
    .description('drop a thread’s reminder, as a reply would')
    .action(async (id: string, channel: string, thread: string) =>
      show(await api('bot.cancelReminder', { id, channel, thread })),
    );

  bot
    .command('reconnect <id>')
    .description('try its connection again now')
    .action(async (id: string) => show(await api('bot.reconnect', { id })));
}

function botText({ id, title, state, account, identity, owner, channels, usage, problem }: BotView): string {
  const channelRows = channels.map(({ name, level }) => [`#${name}`, level]);
  const usageRows = usage.map(({ name, hour, day }) => [name, String(hour), String(day)]);
  return paragraphs(
    section(
      `${id}: ${title}`,
      facts({
        State: state,
        Account: account,
        'In chat': identity && `@${oneLine(identity.name)}`,
        Owner: owner ? oneLine(owner.name) : `nobody yet; run “loopx bot pair ${id}”`,
      }),
    ),
    section('Trouble', problemText(problem)),
    table(['channel', 'wakes on'], channelRows),
    table(['person', 'last hour', 'last day'], usageRows),
  );
}

function messageText({ sender, at, text, verdict = '' }: HeardMessage): string {
  return lines(`${oneLine(sender.name)}, ${when(at)}. ${verdict}`, indent(text));
}
