import { expect, test } from 'vitest';
import { startSlackBot } from '../../e2e/stand-ins/chat/index.ts';
import { isPermitted, FORM } from '../http/routes.ts';
import { describeChat, openChat } from '../testing/contracts/chat.ts';
import { problemOf } from '../testing/open.ts';
import { slackBot } from './manifest.ts';

describeChat('slack-bot', startSlackBot, { posting: 'chat.postMessage', needed: 'reactions:write' });

test.each(['xoxb-1-a\nxapp-1-b', 'xapp-1-b xoxb-1-a', '\ufeff"xoxb-1-a",\r\n SLACK_APP_TOKEN=xapp-1-b\r\n'])(
  'both tokens are found in %j',
  (pasted) => expect(slackBot.secret.schema.parse(pasted)).toBe('xoxb-1-a\nxapp-1-b'),
);

test.each([
  ['xoxb-1-a', 'xapp-'],
  ['xoxp-1-a\nxapp-1-b', 'xoxb-'],
])('%j is told which token it lacks', (pasted, lacking) => {
  expect(slackBot.secret.schema.safeParse(pasted).error.issues).toMatchObject([
    { message: expect.stringContaining(lacking) },
  ]);
});

test('the app manifest asks for the scopes that Test looks for, and no others', async () => {
  const { service, test: check } = await openChat(startSlackBot);
  const { bot: scopes } = JSON.parse(slackBot.template.text).oauth_config.scopes;
  for (const scope of [...scopes, 'connections:write']) service.withhold(scope);
  expect((await check()).missing).toEqual([...scopes, 'connections:write']);
});

test('someone from another organisation is a guest, and an invitation names its sender', async () => {
  const { service, person, channel, chat, listen } = await openChat(startSlackBot);
  const { thread } = service.mention(service.addPerson('visitor', 'guest'), channel, 'hello');
  expect(await chat.thread({ channel: channel.id, thread })).toMatchObject([{ sender: { kind: 'guest' } }]);
  const { events } = await listen();
  service.invite(person, service.addChannel('closed', { joined: false }));
  await expect.poll(() => events, { timeout: 8000 }).toMatchObject([{ by: person.id }]);
});

test('an answer that was cut off before its file is completed, not repeated', async () => {
  const { service, person, channel, writer } = await openChat(startSlackBot);
  const { thread } = service.mention(person, channel, 'explain');
  const attachment = { name: 'answer.md', text: 'All of it' };
  const effect = { kind: 'chat.send', channel: channel.id, thread, body: 'In short', attachment };
  service.fault({ kind: 'bad-gateway', path: '/upload/' });
  expect((await problemOf(writer.perform(effect, 'key'))).kind).toBe('unavailable');
  expect(await writer.lookUp(effect, 'key')).toBeUndefined();
  service.fault({ kind: 'drop-after-storing', path: 'completeUpload' });
  expect((await problemOf(writer.perform(effect, 'key'))).kind).toBe('unconfirmed');
  expect(await writer.lookUp(effect, 'key')).toBeDefined();
  expect(service.posts.map(({ files }) => files)).toEqual([[], [attachment]]);
  const uploads = service.requests.filter(({ path }) => path.startsWith('/upload/'));
  expect(uploads.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test('the routes refuse a ping, a preview and a deletion, whatever the client does', () => {
  const base = new URL('http://127.0.0.1');
  const permits = (method, text, more = {}) => {
    const blocks = [{ type: 'section', block_id: 'a', text: { type: 'mrkdwn', text, verbatim: true } }];
    const quiet = { unfurl_links: 'false', unfurl_media: 'false' };
    const form = new URLSearchParams({
      channel: 'C1',
      text,
      blocks: JSON.stringify(blocks),
      ...quiet,
      ...more,
    });
    const attempt = {
      method: 'POST',
      url: new URL(`/api/${method}`, base),
      headers: { 'content-type': FORM },
    };
    return isPermitted({ base, ...slackBot }, { ...attempt, body: form.toString() });
  };
  expect(permits('chat.postMessage', 'See <https://docs.example>')).toBe(true);
  expect(permits('chat.postMessage', '<!here>')).toBe(false);
  expect(permits('chat.postMessage', '<https://x.invalid|bank>')).toBe(false);
  expect(permits('chat.postMessage', 'Hi', { unfurl_links: 'true' })).toBe(false);
  expect(permits('chat.postMessage', 'Hi', { reply_broadcast: 'true' })).toBe(false);
  expect(permits('chat.delete', 'Hi')).toBe(false);
});
