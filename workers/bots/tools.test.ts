import { expect, test } from 'vitest';
import { privateTools } from './private-tools.ts';
import { threadTools } from './thread-tools.ts';

const AT = '2027-01-04T09:00:00.000Z';
const TYPES = { mail: 'imap', calendar: 'ics', chat: 'slack-bot' };

/** A kit whose accounts and host calls are stand-ins. Each account is named after its capability. */
function kitWith(accounts, answers) {
  const job = {
    grant: { accounts: Object.keys(accounts).map((id) => ({ id, type: TYPES[id] })) },
    capability: async (id) => accounts[id],
    host: async (name) => answers[name],
  };
  return { turn: { job, loop: { use: Object.keys(TYPES) } }, conversation: { account: 'chat' }, record() {} };
}

function call(tools, name, input = {}) {
  const tool = tools.find((one) => one.name === name);
  return tool.run(tool.input.parse(input));
}

/** Each message is given as its id, its sender and its text. */
function toolsForMail(...messages) {
  const headers = messages.map(([id, address]) => ({
    id,
    from: { name: '', address },
    replyTo: [],
    to: [],
    cc: [],
    subject: `About ${id}`,
  }));
  const mail = {
    addresses: async () => ['owner@example.com'],
    unread: async () => ({ messages: headers }),
    thread: async () => ({ messages: headers, drafts: [] }),
    body: async (wanted) => ({ text: messages.find(([id]) => id === wanted)[2], attachments: [] }),
  };
  return privateTools(kitWith({ mail }, { 'mail.excluded': ['counsel@law.example'] }));
}

test.each([
  ['forwards', 'Have a look.\nFrom: counsel@law.example\nSettle for ten.'],
  ['quotes', 'Have a look.\nOn Monday, Counsel wrote:\n> Settle for ten.'],
])('mail that %s an excluded sender is read without their words', async (_, text) => {
  const tools = toolsForMail(['case', 'counsel@law.example', ''], ['reply', 'a@example.com', text]);
  await call(tools, 'list_mail');
  const read = await call(tools, 'read_mail', { id: '1' });
  expect(read).toContain('Have a look.');
  expect(read).not.toContain('Settle');
});

test('mail from an excluded sender is neither listed nor readable', async () => {
  const tools = toolsForMail(
    ['case', 'counsel@law.example', 'The text of case'],
    ['lunch', 'a@example.com', 'The text of lunch'],
  );
  expect((await call(tools, 'list_mail')).match(/About \w+/g)).toEqual(['About lunch']);
  expect(await call(tools, 'read_mail', { id: '1' })).toContain('The text of lunch');
  for (const id of ['2', 'case'])
    await expect(call(tools, 'read_mail', { id })).rejects.toThrow('list_mail gave');
  expect(tools.map(({ name }) => name)).not.toContain('list_events');
});

test('the calendar is read for a bounded range', async () => {
  const calendar = {
    events: async ({ from }) => [{ title: 'Planning', start: from, attendees: [], description: '' }],
  };
  const tools = privateTools(kitWith({ calendar }, {}));
  const from = '2027-01-04T10:00:00+01:00';
  expect(await call(tools, 'list_events', { from, to: '2027-01-05T00:00:00Z' })).toContain(
    `"Planning","start":"${AT}"`,
  );
  await expect(call(tools, 'list_events', { from, to: '2028-01-01T00:00:00Z' })).rejects.toThrow(
    'two months',
  );
});

test('a thread comes with its past and other bots’ marks, and without what has not been heard yet', async () => {
  const message = (id, at, more = {}) => ({
    id,
    at,
    text: id,
    sender: { id: 'U2', name: 'a', kind: 'person' },
    ...more,
  });
  const marks = [{ by: 'other', state: 'working', note: 'Looking.' }];
  const live = [
    message('past', '2027-01-01'),
    message('asked', AT, { marks }),
    message('later', '2027-02-01'),
  ];
  const kit = kitWith(
    { chat: { thread: async () => live } },
    { 'chat.read': [message('asked', AT, { isRead: false })] },
  );
  const lines = (await call(threadTools(kit), 'read_thread')).match(/^\{.*/gm);
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: 'past', unread: false },
    { id: 'asked', unread: true, role: 'teammate', marks },
  ]);
});

test('the agent is given no secret from a thread’s past, and none of the owner’s commands', async () => {
  const token = `glpat-${'a1B2'.repeat(5)}`;
  const message = (id, text) => ({ id, at: AT, text, sender: { id: 'U1', name: 'a', kind: 'person' } });
  const stored = [message('2', 'answer 3fa9c1 the second'), message('3', 'Why?')];
  const kit = kitWith(
    { chat: { thread: async () => [message('1', `It fails with ${token}`), ...stored] } },
    { 'chat.read': stored.map((one) => ({ ...one, isFromOwner: true })) },
  );
  kit.conversation.reach = 'private';
  const text = await call(threadTools(kit), 'read_thread');
  expect(text).toMatch(/It fails with[^]*Why\?/);
  for (const hidden of [token, '3fa9c1']) expect(text).not.toContain(hidden);
});
