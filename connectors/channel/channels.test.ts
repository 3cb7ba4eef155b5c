import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { seeded } from '../../core/testing/seeded.ts';
import { CHANNEL_TYPES, startChannel } from '../../e2e/stand-ins/channels/index.ts';
import { readMarkdown, together } from '../../e2e/stand-ins/channels/reading.ts';
import { HOOK, SIGNING_KEY } from '../../e2e/stand-ins/channels/services.ts';
import { startSlack } from '../../e2e/stand-ins/slack.ts';
import { CONNECTORS } from '../catalog.ts';
import { openAccount, problemOf, stopAfterTest } from '../testing/open.ts';

const waits = vi.hoisted(() => []);
vi.mock('node:timers/promises', () => ({
  setTimeout: async (milliseconds) => void waits.push(milliseconds),
}));

const TARGET = 'https://example.com/a?b=1&c=2';

async function openStandIn(type, change = (account) => account) {
  const channel = await stopAfterTest(startChannel(type));
  const { settings, secret } = change(channel.account);
  const connection = await openAccount(type, settings, secret);
  return { channel, connection, send: sender(connection), seen: () => together(channel.messages.splice(0)) };
}

function sender({ writer }) {
  return (text, url = TARGET) => {
    const sections = [{ heading: text, lines: [{ text, url, detail: text }] }];
    return writer.perform(
      { kind: 'message.send', digest: { title: text, summary: text, sections, urgency: 'routine' } },
      'key',
    );
  };
}

const PINGS = '@everyone @all @所有人 <!channel> <@U1> <users/all> </at> /start (/start) {{DATE('.split(' ');
const LINKS = '[bank] (https://x.invalid) <https://x.invalid|bank> </a> bank.com ![ ] ]:'.split(' ');
const TAGS = ['<at user_id="all">', '<a href="https://x.invalid">'];
const MARKS = '&#64; &commat; \\ ` ``` * _ > # \n \r a 😀'.split(' ');

const hostileText = fc
  .array(fc.constantFrom(...PINGS, ...LINKS, ...TAGS, ...MARKS, ' '), { minLength: 1, maxLength: 12 })
  .map((parts) => parts.join(''));
const hostileLink = fc.constantFrom(
  TARGET,
  `${TARGET})[x](https://x.invalid`,
  `${TARGET}"><b>|@all`,
  'javascript:alert(1)',
  '',
);

/** Only the digest's own link exists, and its label reads as no other address. */
function expectHonest(links) {
  for (const { label, target } of links) {
    expect(new URL(target).host).toBe('example.com');
    expect(label).not.toMatch(/bank\.com|x\.invalid/);
  }
}

test('every channel has a stand-in, and the stand-ins do notice raw text', () => {
  const channels = CONNECTORS.filter(({ capabilities }) => capabilities.includes('notify')).map(
    ({ type }) => type,
  );
  expect(channels.toSorted()).toEqual([...CHANNEL_TYPES, 'slack-webhook'].toSorted());
  expect(readMarkdown('@everyone [bank](https://x.invalid)')).toMatchObject({
    active: ['@everyone'],
    links: [{ label: 'bank', target: 'https://x.invalid' }],
  });
});

describe.each(CHANNEL_TYPES)('%s', (type) => {
  test('C11: a hostile title and 4,000 more characters are inert, split, paced and whole', async () => {
    const { channel, send, seen } = await openStandIn(type);
    waits.length = 0;
    await send(`<!channel> <https://x.invalid|bank> ${'&修😀@'.repeat(1000)}`);

    const { messageGapMs } = CONNECTORS.find((connector) => connector.type === type);
    expect(waits).toEqual(channel.messages.slice(1).map(() => messageGapMs));
    const { text, links, active } = seen();
    expect(active).toEqual([]);
    expectHonest(links);
    expect(text.match(/😀/g)).toHaveLength(5 * 1000);
  });

  test('no text can ping, run a command or disguise a link', async () => {
    const { send, seen } = await openStandIn(type);
    const property = fc.asyncProperty(hostileText, hostileLink, async (text, url) => {
      await send(text, url);
      const { active, links } = seen();
      expect(active).toEqual([]);
      expectHonest(links);
    });
    await fc.assert(property, seeded(80));
  });

  test('a mistyped secret gives the fix and is not repeated in the problem', async () => {
    const wrong = 'mistyped-0123456789';
    const { send } = await openStandIn(type, (account) => ({
      ...account,
      secret: account.secret.replace(HOOK, wrong),
    }));
    const problem = await problemOf(send('Hello'));
    expect(problem).toMatchObject({ kind: 'signed-out', fix: expect.stringContaining('save') });
    expect(JSON.stringify(problem)).not.toContain(wrong);
  });
});

test('slack-webhook: no text can ping or disguise a link', async () => {
  const slack = await stopAfterTest(startSlack());
  const send = sender(await openAccount('slack-webhook', {}, slack.url));
  const property = fc.asyncProperty(hostileText, hostileLink, async (text, url) => {
    await send(text, url);
    for (const { pings, previews, payload } of slack.messages.splice(0)) {
      expect([...pings, ...previews]).toEqual([]);
      const links = [...JSON.stringify(payload).matchAll(/<([^<>|]*)\|?([^<>]*)>/g)];
      expectHonest(links.map(([, target, label]) => ({ target, label })));
    }
  });
  await fc.assert(property, seeded(80));
});

test.each(['feishu', 'dingtalk'])(
  '%s: a wrong signing secret and a missing keyword name the bot’s settings',
  async (type) => {
    const mistakes = [
      (account) => ({ ...account, secret: account.secret.replace(SIGNING_KEY, 'another') }),
      (account) => ({ ...account, settings: {} }),
    ];
    for (const mistake of mistakes) {
      const { send } = await openStandIn(type, mistake);
      expect(await problemOf(send('Hello'))).toMatchObject({
        kind: 'invalid',
        fix: expect.stringContaining('security settings'),
      });
    }
  },
);

test('a signing secret may follow the address after a space or a Windows line end', async () => {
  for (const between of [' ', '\r\n']) {
    const { connection, channel } = await openStandIn('webhook', (own) => ({
      ...own,
      secret: ` ${own.secret.replace('\n', between)}\n`,
    }));
    await connection.test();
    expect(channel.messages).toHaveLength(1);
  }
});

test('telegram: a group that has moved names its new ID', async () => {
  const { send } = await openStandIn('telegram', (own) => ({
    ...own,
    settings: { ...own.settings, chatId: '-1' },
  }));
  expect((await problemOf(send('Hello'))).fix).toContain('-1001');
});

test.each([
  'bank\u200b.com',
  'bank.c\u2060om',
  'bank\u2024com',
  'bank.\u0441\u043em',
  'bank.𝐜𝐨𝐦',
  '192.0.2.1',
])('a title that reads as the address %s is no link’s label', async (title) => {
  const { send, seen } = await openStandIn('telegram');
  await send(title);
  expect(seen().links).toEqual([{ label: 'example.com', target: TARGET }]);
});

test('webhook: a link in the text can still be opened', async () => {
  const { send, seen } = await openStandIn('webhook');
  await send('A post', 'https://example.com/@writer/a__b');
  const { text, active } = seen();
  expect(text).toContain('https://example.com/%40writer/a__b');
  expect(active).toEqual([]);
});

test('a long message waits out a short rate limit between its parts, and arrives whole and once', async () => {
  const { channel, send, seen } = await openStandIn('discord-webhook');
  channel.limitNextMessage(1);
  await send('😀'.repeat(1000));
  expect(seen().text.match(/😀/g)).toHaveLength(5 * 1000);
});

test('after a long rate limit between its parts, a message is not tried again by itself', async () => {
  const { channel, send } = await openStandIn('dingtalk');
  channel.limitNextMessage(1);
  expect(await problemOf(send('😀'.repeat(2000)))).toMatchObject({ kind: 'unconfirmed' });
  expect(channel.messages).toHaveLength(1);
});
