import { describe, expect, test } from 'vitest';
import { connect } from '../connect.ts';
import { describeMail } from '../testing/contracts/mail.ts';
import { jobOptions, openAccount, problemOf } from '../testing/open.ts';
import { EVERYTHING, mailFixture, openOffice, replyTo, writesTo } from './testing/open.ts';

describeMail('gmail', mailFixture('gmail'));
describeMail('outlook', mailFixture('outlook'));

describe.each(['gmail', 'outlook'])('%s', (type) => {
  async function withMail() {
    const office = await openOffice(type);
    const sent = await office.owner.deliver();
    return { ...office, sent, id: office.owner.idOf(sent) };
  }

  test('reads past empty pages, and starts over when a page token has gone stale', async () => {
    const { server, owner, mail } = await openOffice(type);
    const subjects = ['a', 'b', 'c', 'd', 'e'];
    for (const [at, subject] of subjects.entries())
      await owner.deliver({ subject, receivedAt: `2026-01-0${at + 1}` });
    Object.assign(server.paging, { size: 2, gaps: true, staleTokens: 1 });
    expect((await mail.unread(EVERYTHING)).messages.map(({ subject }) => subject)).toEqual(subjects);
    expect(server.paging.staleTokens).toBe(0);

    server.paging.staleTokens = Infinity;
    expect(await problemOf(mail.unread(EVERYTHING))).toMatchObject({ kind: 'unavailable' });
  });

  test('never rewrites a received message or the owner’s draft, even given its very version', async () => {
    const { server, owner, mail, writer, sent, id } = await withMail();
    await owner.draft(sent, 'My own words.');
    const [theirs] = (await mail.thread(await mail.header(id))).drafts;
    const { version } = await mail.draft(theirs.id);
    for (const target of [theirs.id, id]) {
      const problem = await problemOf(writer.perform(replyTo(id, 'No.', { id: target, version }), 'key'));
      expect(problem.kind).toBe('conflict');
    }
    expect(writesTo(server)).toEqual([]);
  });

  test('a draft whose answer was lost is unconfirmed, sent once, and then found', async () => {
    const { server, owner, writer, id } = await withMail();
    server.fault({ kind: 'bad-gateway-after-storing', method: 'POST' });
    expect((await problemOf(writer.perform(replyTo(id, 'Yes.'), 'key'))).kind).toBe('unconfirmed');
    const found = await writer.lookUp(replyTo(id, 'Yes.'), 'key');
    expect(await writer.perform(replyTo(id, 'Yes.'), 'key')).toEqual(found);
    expect(await owner.drafts()).toMatchObject([{ id: found.draft.id }]);
    expect(writesTo(server)).toHaveLength(1);
  });

  test('mail in the bin has gone', async () => {
    const { owner, mail, sent, id } = await withMail();
    await owner.trash(sent);
    expect((await problemOf(mail.header(id))).kind).toBe('not-found');
    expect(await mail.withPeople(['teammate@example.com'], EVERYTHING)).toEqual([]);
  });

  test('an address cannot add words to a search', async () => {
    const { server, mail } = await withMail();
    const people = ['a@example.com" OR body:salary', 'a@example.com} in:anywhere {', 'teammate@example.com'];
    expect(await mail.withPeople(people, EVERYTHING)).toHaveLength(1);
    expect(JSON.stringify(server.requests)).not.toMatch(/salary|anywhere/);
  });

  test('asks for the token before each request, and a refused one means signing in again', async () => {
    const { server, id } = await withMail();
    let token = server.token;
    const account = { id: 'work', type, settings: { url: server.origin } };
    const { mail } = await connect(account, jobOptions({ secret: async () => token }));
    await mail.header(id);

    server.revokeToken(token);
    expect(await problemOf(mail.header(id))).toMatchObject({
      kind: 'signed-out',
      fix: 'Sign in to this account again.',
      account: 'work',
    });
    token = server.issueToken('gmail.modify', 'Mail.ReadWrite');
    expect(await mail.header(id)).toMatchObject({ id });
  });

  test('Test names who is signed in and the permission that is missing', async () => {
    const office = await openOffice(type, { aliases: ['Alias@example.com'] });
    expect(await office.test()).toEqual({ identity: 'owner@example.com', missing: [], warnings: [] });
    expect(await office.mail.addresses()).toEqual(['owner@example.com', 'alias@example.com']);
    const narrow = await office.open({ token: office.server.issueToken('User.Read') });
    expect((await narrow.test()).missing).toEqual([
      expect.stringMatching(/gmail\.modify$|^Mail\.ReadWrite$/),
    ]);
  });

  test('a long rate limit is left to the scheduler', async () => {
    const { server, mail, id } = await withMail();
    server.fault({ kind: 'rate-limit', retryAfter: 120, times: 5 });
    expect(await problemOf(mail.header(id))).toMatchObject({
      kind: 'rate-limited',
      retryAt: expect.any(String),
    });
    expect(server.requests).toHaveLength(1);
  });

  test('the token is not sent unencrypted to another machine', async () => {
    const problem = await problemOf(openAccount(type, { url: 'http://mail.example.com' }, 'token'));
    expect(problem).toMatchObject({ kind: 'invalid', path: 'settings.url' });
  });
});
