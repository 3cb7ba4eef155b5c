import { expect, test } from 'vitest';
import { DAY } from '../../core/basics.ts';
import { startDiscordBot } from '../../e2e/stand-ins/chat/index.ts';
import { waitAfter } from '../chat/reconnect.ts';
import { describeChat, openChat, until } from '../testing/contracts/chat.ts';
import { problemOf } from '../testing/open.ts';
import { discordBot } from './manifest.ts';

describeChat('discord-bot', startDiscordBot, { posting: /messages$/, needed: 'Add Reactions' });

test('a token is taken as it is pasted from a header', () => {
  expect(discordBot.secret.schema.parse(' "Bot abc.def.ghi"\r\n')).toBe('abc.def.ghi');
});

test('without the Message Content intent, Test names it and the listener stops at the first 4014', async () => {
  const { service, listen, test: check } = await openChat(startDiscordBot);
  service.withhold('Message Content Intent');
  expect((await check()).missing).toEqual(['Message Content Intent']);
  expect(await problemOf(listen())).toMatchObject({
    kind: 'forbidden',
    fix: expect.stringContaining('Intent'),
  });
  expect(service.identifies()).toBe(1);
});

test('Test gives the address that adds the bot with what it lacks', async () => {
  const { service, test: check } = await openChat(startDiscordBot);
  service.withhold('Attach Files');
  const [warning] = (await check()).warnings;
  expect(warning).toContain(`client_id=${service.bot.id}&scope=bot&permissions=309237744704`);
});

test('a cut session is resumed with what it missed, and only a forgotten one identifies again', async () => {
  const { service, person, channel, listen } = await openChat(startDiscordBot);
  const { texts, connections } = await listen();
  service.dropSocket();
  service.say(person, channel, 'meanwhile');
  await connections(2);
  expect(texts()).toEqual(['meanwhile']);
  expect(service.identifies()).toBe(1);

  service.forgetSessions();
  service.dropSocket();
  await connections(3);
  expect(service.identifies()).toBe(2);
});

test('the day’s last sessions are left unused, and no run of failures could reach them', async () => {
  const { service, chat, job } = await openChat(startDiscordBot);
  service.spendSessions(960);
  const states = [];
  const listening = chat.listen({ state: (state) => states.push(state) });
  await until(() => expect(states).toEqual(['reconnecting']));
  job.abort();
  await listening;
  expect(service.identifies()).toBe(960);

  let tries = 0;
  for (let time = 0; time < DAY; tries++) time += waitAfter(tries);
  expect(tries).toBeLessThan(900);
});

test('a mention of the bot’s own role is a mention', async () => {
  const { service, person, channel, chat } = await openChat(startDiscordBot);
  const { thread } = service.say(person, channel, `<@&${service.role}> hello`);
  expect(await chat.thread({ channel: channel.id, thread })).toMatchObject([
    { text: '@loopx hello', mentionsBot: true },
  ]);
});

test('a thread cannot be read or written through another channel', async () => {
  const { service, person, channel, chat, writer } = await openChat(startDiscordBot);
  const other = service.addChannel('other');
  const { thread } = service.say(person, other, 'private');
  service.say(person, other, 'reply', { thread });
  const place = { channel: channel.id, thread };
  expect((await problemOf(chat.thread(place))).kind).toBe('refused');
  expect((await problemOf(writer.perform({ kind: 'chat.send', ...place, body: 'Hi' }, 'key'))).kind).toBe(
    'refused',
  );
  expect(service.posts).toEqual([]);
});

test('two tries at once, neither of which can see the other, post one message', async () => {
  const { service, person, channel, open } = await openChat(startDiscordBot);
  const { thread } = service.mention(person, channel, 'hello');
  const effect = { kind: 'chat.send', channel: channel.id, thread, body: 'Hello' };
  const tries = [await open(), await open()];
  await Promise.all(tries.map(({ writer }) => writer.perform(effect, 'key')));
  expect(service.posts).toHaveLength(1);
});
