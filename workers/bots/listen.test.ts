import { expect, test } from 'vitest';
import { openChat } from '../../connectors/testing/contracts/chat.ts';
import { DAY, HOUR, instant } from '../../core/basics.ts';
import { startDiscordBot, startSlackBot } from '../../e2e/stand-ins/chat/index.ts';
import { listen } from './listen.ts';

test.each([
  ['Slack', startSlackBot],
  ['Discord', startDiscordBot],
])('on %s a missed reply is found in the bot’s own thread, however deep that is buried', async (_, start) => {
  const { service, person, channel, chat, job } = await openChat(start);
  const { thread } = service.say(person, channel, 'old', { at: Date.now() - 2 * DAY });
  for (let count = 0; count < 250; count++) service.say(person, channel, 'chatter', { at: Date.now() - DAY });
  service.say(person, channel, 'missed', { thread });

  const heard = [];
  const calls = {
    'chat.connected': () => [{ channel: channel.id, after: instant(Date.now() - HOUR), threads: [thread] }],
    'chat.event': ({ event }) => heard.push(event.message.text),
    'chat.caughtUp': () => job.abort(),
  };
  const host = async (name, input) => calls[name]?.(input);
  const listening = listen({ signal: job.signal, capability: async () => chat, host }, [{ bot: 'helper' }]);
  await expect(listening).rejects.toThrow('aborted');
  expect(heard).toEqual(['missed']);
});
