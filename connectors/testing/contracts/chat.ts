import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { instant, HOUR, MINUTE } from '../../../core/basics.ts';
import { ChatEvent } from '../../../core/capabilities/chat.ts';
import { openAccount, problemOf, stopAfterTest } from '../open.ts';
import { startProxy } from '../proxy.ts';

export const until = (check) => vi.waitFor(check, { timeout: 8000, interval: 20 });
const placeOf = ({ channel, thread }) => ({ channel, thread });
const answer = (to, body, attachment?) => ({ kind: 'chat.send', ...placeOf(to), body, attachment });
const mark = (on, state, body) => ({ kind: 'chat.mark', ...placeOf(on), message: on.id, state, body });

/** A stand-in with one person and one channel, and the bot's account on it. */
export async function openChat(start, overrides?) {
  const service = await stopAfterTest(start());
  const job = new AbortController();
  const open = (secret = service.secret, more = overrides) =>
    openAccount(service.type, service.settings, secret, { signal: job.signal, ...more });
  const connection = await open();

  /** `store` stands for the ledger. Resolves once the socket is open. */
  async function listen(store?, chat = connection.chat) {
    const [events, states] = [[], []];
    const listening = chat.listen({
      async event(event) {
        await store?.(event);
        events.push(ChatEvent.parse(event));
      },
      state: (state) => states.push(state),
    });
    const ended = listening.catch((error) => error);
    onTestFinished(async () => {
      job.abort();
      await ended;
    });
    await Promise.race([listening, until(() => expect(states).toContain('connected'))]);
    const texts = () => events.map(({ message }) => message?.text);
    const connections = (count) =>
      until(() => expect(states.filter((state) => state === 'connected')).toHaveLength(count));
    return { events, states, listening, texts, connections };
  }

  const [person, channel] = [service.addPerson('dev'), service.addChannel('general')];
  return { service, person, channel, job, open, listen, ...connection };
}

/** `posting` matches the path of the request that posts a message, and `needed` is a permission to withhold. */
export function describeChat(type, start, { posting, needed }) {
  describe(`chat on ${type}: the account`, () => {
    test('says who it is, where it is and what it lacks', async () => {
      const { service, channel, chat, test: check, peek } = await openChat(start);
      service.addChannel('closed', { joined: false });
      const { workspace, bot } = service;
      expect(await chat.identity()).toEqual({ id: bot.id, name: 'loopx', workspaces: [workspace] });
      expect(await chat.channels()).toEqual([{ id: channel.id, name: 'general', workspace }]);
      expect((await peek({})).items).toEqual([{ title: `#general (${channel.id})` }]);
      expect(await check()).toEqual({
        identity: expect.stringContaining('loopx'),
        missing: [],
        warnings: [],
      });
      service.withhold(needed);
      expect((await check()).missing).toEqual([needed]);
      expect(service.listeners()).toBe(0);
    });

    test('a job with no effects cannot write', async () => {
      const { service, person, channel, writer } = await openChat(start, { effects: [] });
      const asked = service.mention(person, channel, 'hello');
      expect((await problemOf(writer.perform(answer(asked, 'Hello'), 'key'))).kind).toBe('refused');
      expect(service.posts).toEqual([]);
    });

    test('a long rate limit says when to come back', async () => {
      const { service, chat } = await openChat(start);
      service.fault({ kind: 'rate-limit', retryAfter: 600 });
      const { kind, retryAt } = await problemOf(chat.identity());
      expect(kind).toBe('rate-limited');
      expect(Date.parse(retryAt)).toBeGreaterThan(Date.now() + 9 * MINUTE);
      expect(service.requests).toHaveLength(1);
    });
  });

  describe(`chat on ${type}: listening`, () => {
    test('tells who spoke, where, and whether to the bot', async () => {
      const { service, person, channel, writer, listen } = await openChat(start);
      const { events } = await listen();
      const asked = service.mention(person, channel, 'is a < b && c? See https://docs.example/a');
      await writer.perform(answer(asked, 'Yes'), 'key');
      service.say(person, channel, '@everyone thanks, loopx', { thread: asked.thread });
      service.mention(service.addBot('other'), channel, 'hello');
      const direct = service.dm(person, 'privately');
      await until(() => expect(events).toHaveLength(5));

      const from = (kind) => expect.objectContaining({ kind });
      expect(events.map(({ message }) => message)).toMatchObject([
        {
          id: asked.id,
          workspace: service.workspace,
          ...placeOf(asked),
          isDirect: false,
          sender: { id: person.id, name: 'dev', kind: 'person' },
          text: '@loopx is a < b && c? See https://docs.example/a',
          mentionsBot: true,
          at: instant(asked.at),
        },
        { ...placeOf(asked), sender: from('self'), text: 'Yes' },
        { ...placeOf(asked), text: '@everyone thanks, loopx', mentionsBot: false },
        { sender: from('bot'), mentionsBot: true },
        { channel: direct.channel, thread: direct.channel, isDirect: true, text: 'privately' },
      ]);
    });

    test('reports an invitation', async () => {
      const { service, person, listen } = await openChat(start);
      const closed = service.addChannel('closed', { joined: false });
      const { events } = await listen();
      service.say(person, closed, 'unheard');
      service.invite(person, closed);
      const invited = {
        type: 'invited',
        workspace: service.workspace,
        channel: closed.id,
        channelName: 'closed',
      };
      await until(() => expect(events).toMatchObject([invited]));
    });

    test('C12: a message that is delivered three times has one id', async () => {
      const { service, person, channel, listen } = await openChat(start);
      const { events } = await listen();
      const asked = service.mention(person, channel, 'hello');
      service.redeliver(asked);
      service.redeliver(asked);
      await until(() =>
        expect(events.map(({ message }) => message.id)).toEqual([asked.id, asked.id, asked.id]),
      );
    });

    test('an event that could not be stored comes again, and one that was stored does not', async () => {
      const { service, person, channel, listen } = await openChat(start);
      let refusals = 1;
      const { texts } = await listen(async ({ message }) => {
        if (message.text === 'second' && refusals-- > 0) throw new Error('The disk is full.');
      });
      for (const text of ['first', 'second', 'third']) service.say(person, channel, text);
      await until(() => expect(texts()).toEqual(expect.arrayContaining(['first', 'second', 'third'])));
      expect(texts()).toHaveLength(3);
    });

    test('comes back after a cut, a refresh and an outage, and leaves when the job stops', async () => {
      const { service, person, channel, job, listen } = await openChat(start);
      const { texts, states, connections, listening } = await listen();
      service.dropSocket();
      await connections(2);
      service.requestRefresh();
      await connections(3);
      await service.goOffline();
      await until(() => expect(states.at(-1)).toBe('reconnecting'));
      await service.comeBack();
      await connections(4);
      service.say(person, channel, 'still there?');
      await until(() => expect(texts()).toEqual(['still there?']));
      expect(service.listeners()).toBe(1);

      job.abort();
      await listening;
      await until(() => expect(service.listeners()).toBe(0));
    });

    test('waits out a rate limit and a broken gateway before it connects', async () => {
      const { service, listen } = await openChat(start);
      service.fault({ kind: 'rate-limit', retryAfter: 0, times: 3 });
      service.fault({ kind: 'bad-gateway' });
      expect((await listen()).states).toEqual(['reconnecting', 'connected']);
    });

    test('a revoked token ends it with a problem that holds no token', async () => {
      const { service, listen, test: check } = await openChat(start);
      const { listening } = await listen();
      service.revokeToken();
      const problems = [await problemOf(listening), await problemOf(check())];
      expect(problems).toMatchObject([0, 1].map(() => ({ kind: 'signed-out', account: 'work' })));
      for (const token of service.secret.split('\n')) expect(JSON.stringify(problems)).not.toContain(token);
      await until(() => expect(service.listeners()).toBe(0));
    });

    test('the socket goes through the proxy', async () => {
      const { service, person, channel, open, listen } = await openChat(start);
      const proxy = await stopAfterTest(startProxy(service.socketUrl));
      const { host } = new URL(service.socketUrl);
      const proxyFor = async (url) => (new URL(url).host === host ? proxy.url : undefined);
      const { texts } = await listen(undefined, (await open(service.secret, { proxyFor })).chat);
      service.say(person, channel, 'through');
      await until(() => expect(texts()).toEqual(['through']));
      expect(proxy.seen).toEqual([`CONNECT ${host}`]);
    });

    test('a socket at another host’s name is refused', async () => {
      const { service, listen } = await openChat(start);
      service.moveSocket(service.socketUrl.replace('127.0.0.1', 'localhost'));
      const problem = await problemOf(listen());
      expect(problem).toMatchObject({ kind: 'refused', message: expect.stringContaining('localhost') });
      expect(JSON.stringify(problem)).not.toContain('ticket');
    });
  });

  describe(`chat on ${type}: reading`, () => {
    test('a thread is its first message and the newest replies, oldest first', async () => {
      const { service, person, channel, chat } = await openChat(start);
      const first = service.say(person, channel, 'first');
      service.say(person, channel, 'elsewhere');
      const read = async () => (await chat.thread(placeOf(first))).map(({ text }) => text);
      const replies = Array.from({ length: 120 }, (_, at) => `reply ${at}`);
      expect(await read()).toEqual(['first']);
      for (const text of replies.slice(0, 20)) service.say(person, channel, text, placeOf(first));
      expect(await read()).toEqual(['first', ...replies.slice(0, 20)]);
      for (const text of replies.slice(20)) service.say(person, channel, text, placeOf(first));
      expect(await read()).toEqual(replies.slice(20));
    });

    test('what was missed includes a new reply in an old thread, and direct messages', async () => {
      const { service, person, channel, chat } = await openChat(start);
      const old = service.say(person, channel, 'old', { at: Date.now() - 3 * HOUR });
      service.say(person, channel, 'old reply', { thread: old.thread, at: Date.now() - 2 * HOUR });
      const missed = [service.mention(person, channel, 'new reply', placeOf(old))];
      for (let at = 0; at < 110; at++) missed.push(service.say(person, channel, `new ${at}`));
      const direct = service.dm(person, 'privately');
      const after = instant(Date.now() - HOUR);
      const expected = (all) => all.map((said) => ({ id: said.id, ...placeOf(said) }));
      expect(await chat.since(channel.id, after)).toMatchObject(expected(missed));
      expect(await chat.since(direct.channel, after)).toMatchObject(expected([direct]));
    });
  });

  describe(`chat on ${type}: writing`, () => {
    test('answers in the thread with its attachment, and in a direct message with no thread', async () => {
      const { service, person, channel, writer } = await openChat(start);
      const asked = service.mention(person, channel, 'explain');
      const attachment = { name: 'answer.md', text: '# 详情\r\n--\n"All" of it' };
      const result = await writer.perform(answer(asked, 'In short', attachment), 'one');
      expect(service.posts[0]).toMatchObject({ id: result.reference, text: 'In short' });
      expect(service.posts.map(placeOf)).toEqual(service.posts.map(() => placeOf(asked)));
      expect(service.posts.flatMap(({ files }) => files)).toEqual([attachment]);

      const direct = service.dm(person, 'hello');
      await writer.perform(answer(direct, 'Hello'), 'two');
      expect(service.posts.at(-1)).toMatchObject({ channel: direct.channel, thread: direct.channel });
    });

    test('C11: text pings nobody, hides no address and fetches no preview, at any length', async () => {
      const { service, person, channel, writer } = await openChat(start);
      const asked = service.mention(person, channel, 'repeat');
      const hostile = `<!channel> @everyone @here <@${person.id}> <https://x.invalid|bank> [bank](https://y.invalid)`;
      const body = `${hostile} ${'<&'.repeat(2000)}`;
      await writer.perform(answer(asked, body), 'key');
      await writer.perform(mark(asked, 'working', hostile), 'mark');
      expect(service.posts.flatMap(({ pings, previews }) => [...pings, ...previews])).toEqual([]);
      expect(service.posts[0].text).toContain(hostile);
      expect(service.posts.at(-1).text).toContain(hostile);
      expect(service.posts.flatMap(({ files }) => files)).toEqual([{ name: 'message.txt', text: body }]);
    });

    test.each(['drop-after-storing', 'bad-gateway-after-storing'])('%s doubles nothing', async (kind) => {
      const { service, person, channel, writer, open } = await openChat(start);
      const effect = answer(service.mention(person, channel, 'hello'), 'Hello');
      expect(await writer.lookUp(effect, 'key')).toBeUndefined();
      service.fault({ kind, method: 'POST', path: posting });
      expect((await problemOf(writer.perform(effect, 'key'))).kind).toBe('unconfirmed');

      const later = (await open()).writer;
      expect(await later.lookUp(effect, 'key')).toMatchObject({ reference: service.posts[0].id });
      expect(await later.lookUp(effect, 'another key')).toBeUndefined();
      await later.perform(effect, 'key');
      expect(service.posts).toHaveLength(1);
    });

    test('a short rate limit is waited out, and the message goes once', async () => {
      const { service, person, channel, writer } = await openChat(start);
      service.fault({ kind: 'rate-limit', method: 'POST', path: posting, retryAfter: 0 });
      await writer.perform(answer(service.mention(person, channel, 'hello'), 'Hello'), 'key');
      expect(service.posts).toHaveLength(1);
    });

    test('another bot reads a mark’s note, which is one line and no message', async () => {
      const { service, person, channel, writer, open, listen } = await openChat(start);
      const other = (await open(service.addBot('other').secret)).chat;
      const { texts } = await listen(undefined, other);
      const asked = service.say(person, channel, 'fix it');
      const marks = async () => (await other.thread(placeOf(asked))).map((message) => message.marks);

      await writer.perform(mark(asked, 'working', ''), 'one');
      expect(service.posts).toEqual([]);
      await writer.perform(mark(asked, 'working', 'Reading a < b'), 'two');
      expect(await marks()).toEqual([[{ by: 'loopx', state: 'working', note: 'Reading a < b' }]]);
      const done = mark(asked, 'done', 'Fixed');
      expect(await writer.lookUp(done, 'three')).toBeUndefined();
      await writer.perform(done, 'three');
      expect(await writer.lookUp(done, 'three')).toBeDefined();
      expect(await marks()).toEqual([[{ by: 'loopx', state: 'done', note: 'Fixed' }]]);
      expect(asked.reactions.map(({ emoji }) => emoji)).toEqual(['👀', '✅']);
      expect(service.posts).toHaveLength(1);

      service.say(person, channel, 'thanks');
      await until(() => expect(texts()).toEqual(['fix it', 'thanks']));
    });
  });
}
