import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { DAY, HOUR, instant } from '../../../core/basics.ts';
import { fail } from '../../../core/problem.ts';
import { inboxScript, isSorting, mailIn, REPLIES, sorts } from '../../../e2e/inbox/script.ts';
import { OWNER } from './testing/mailbox.ts';
import { openOffice } from './testing/office.ts';

vi.setConfig({ testTimeout: 60_000 });

const outcomes = ({ items }) => items.map(({ outcome }) => outcome);
const several = (box, count, more = {}) => Array.from({ length: count }, () => box.receive(more));
const ago = (time) => instant(Date.now() - time);

describe('what is read', () => {
  test('100 ordinary mails cost 5 calls, and a second run none', async () => {
    const office = await openOffice();
    const mails = several(office.box, 100);
    await office.run();
    expect(office.asked.map((call) => mailIn(call).length)).toEqual([20, 20, 20, 20, 20]);
    expect(mails.map(({ labels }) => labels.join())).toEqual(mails.map(() => 'Loop/FYI'));
    expect((await office.run()).reason).toBe('Nothing new.');
    expect(office.asked).toHaveLength(5);
    expect(office.app.notices).toEqual([]);
  });

  test('C3: 14 mails of one second, 5 of them visible only later, are handled once each', async () => {
    const office = await openOffice();
    const receivedAt = ago(HOUR);
    several(office.box, 9, { receivedAt, subject: 'Alike' });
    await office.run();
    several(office.box, 5, { receivedAt, subject: 'Alike' });
    expect((await office.run()).items).toHaveLength(5);
    expect(office.box.messages.map(({ labels }) => labels.length)).toEqual(Array(14).fill(1));
  });

  test('the first run looks back 48 hours, and mail over the cap waits for days without being lost', async () => {
    const office = await openOffice({ settings: { maxMessages: 2 } });
    const old = office.box.receive({ receivedAt: ago(49 * HOUR) });
    const mails = [1, 47, 20, 46, 2].map((hours) => office.box.receive({ receivedAt: ago(hours * HOUR) }));
    expect((await office.run()).reason).toContain('3 items are left');
    expect(mails.map(({ labels }) => labels.length)).toEqual([0, 1, 0, 1, 0]);
    await office.app.api('pause', {});
    await office.app.pass(9 * DAY);
    await office.app.api('resume', {});
    await office.run();
    await office.run();
    expect([old, ...mails].map(({ labels }) => labels.length)).toEqual([0, 1, 1, 1, 1, 1]);
  });

  test('mail that the server has numbered anew is not handled again', async () => {
    const office = await openOffice();
    const alike = { receivedAt: ago(HOUR), subject: 'Alike' };
    const mails = several(office.box, 2, alike);
    await office.run();
    for (const mail of mails) mail.id = `new-${mail.id}`;
    office.box.receive(alike);
    await office.run();
    await office.run();
    expect(office.box.messages.map(({ labels }) => labels.length)).toEqual([1, 1, 1]);
  });

  test('L5: one mailbox that is signed out gives one alert, and the other goes on', async () => {
    const office = await openOffice({ accounts: ['work', 'home'] });
    const { work, home } = office.boxes;
    const mails = [work.receive(), home.receive()];
    work.trouble = { kind: 'signed-out', message: 'The sign-in has expired.', fix: 'Sign in again.' };
    await office.run();
    await office.run();
    const alerts = async () => (await office.app.api('status', {})).alerts;
    expect(await alerts()).toMatchObject([{ problem: { account: 'work', fix: 'Sign in again.' } }]);
    expect(office.app.notices).toHaveLength(1);
    expect(mails.map(({ labels }) => labels.length)).toEqual([0, 1]);

    work.trouble = undefined;
    await office.run();
    expect(await alerts()).toEqual([]);
    expect(mails.map(({ labels }) => labels.length)).toEqual([1, 1]);
  });

  test('T7: while one mailbox cannot be reached, new mail in the other is still handled', async () => {
    const office = await openOffice({ accounts: ['work', 'home'] });
    const { work, home } = office.boxes;
    work.trouble = { kind: 'unreachable', message: 'The host cannot be reached.' };
    several(home, 3);
    expect((await office.run()).status).toBe('waiting');
    const later = home.receive();
    await office.app.pass(HOUR);
    await vi.waitFor(() => expect(later.labels).toEqual(['Loop/FYI']));
  });

  test('a batch never mixes mailboxes', async () => {
    const office = await openOffice({ accounts: ['work', 'home'] });
    for (const [subject, box] of Object.entries(office.boxes)) several(box, 2, { subject });
    await office.run();
    expect(office.asked.map((call) => mailIn(call).map(({ subject }) => subject))).toEqual([
      ['work', 'work'],
      ['home', 'home'],
    ]);
  });
});

test('a run says so, once, when its mailbox keeps no labels', async () => {
  const office = await openOffice();
  office.box.writer.perform = async () => ({ skipped: 'No labels here.' });
  several(office.box, 2);
  expect((await office.run()).reason).toBe('Handled 2 items. No labels here.');
});

describe('one bad message', () => {
  test('a wrong category or an unreadable body fails only its own message, which comes back', async () => {
    const office = await openOffice();
    const [, , broken] = [{}, { subject: 'Odd' }, { isBroken: true }, {}].map((more) =>
      office.box.receive(more),
    );
    office.script = (call) => sorts(call, ({ subject }) => (subject === 'Odd' ? 'TRASH' : 'loop/fyi'));
    expect(outcomes(await office.run())).toEqual(['labelled', 'failed', 'failed', 'labelled']);

    office.script = inboxScript;
    broken.isBroken = false;
    expect(outcomes(await office.run())).toEqual(['labelled', 'labelled']);
  });

  test('entries of the wrong shape, unknown ids and two answers for one message spoil no other', async () => {
    const office = await openOffice();
    const mails = several(office.box, 3);
    const messages = [
      7,
      { id: '9', category: 'FYI' },
      { id: '1', category: 'Action' },
      { id: '2', category: 'Urgent' },
      { id: '2', category: 'Action' },
      { id: '3' },
    ];
    office.script = (call) => (mailIn(call).length > 1 ? { answer: { messages } } : sorts(call));
    await office.run();
    expect(mails.flatMap(({ labels }) => labels)).toEqual(['Loop/Action', 'Loop/FYI', 'Loop/FYI']);
  });

  test.each(['bad-answer', 'unsupported'])(
    'one that makes its whole call fail (%s) is tried alone',
    async (kind) => {
      const office = await openOffice();
      for (const subject of ['Poison', 'One', 'Two']) office.box.receive({ subject });
      office.script = (call) =>
        call.prompt.includes('Poison') ? fail(kind, 'No.', { agent: 'claude' }) : sorts(call);
      expect(outcomes(await office.run())).toEqual(['failed', 'labelled', 'labelled']);
    },
  );

  test('one that failed comes back, though its run resumed days further on in a backlog', async () => {
    const office = await openOffice();
    await office.run();
    await office.app.api('pause', {});
    await office.app.pass(9 * DAY);
    await office.app.api('resume', {});
    const broken = office.box.receive({ receivedAt: ago(8 * DAY), isBroken: true });
    const later = office.box.receive();
    office.script = () => fail('usage-limit', 'Used up.', { agent: 'claude', retryAt: ago(-HOUR) });
    expect((await office.run()).status).toBe('waiting');
    office.script = inboxScript;
    await office.app.pass(2 * HOUR);
    await vi.waitFor(() => expect(later.labels).toEqual(['Loop/FYI']));
    broken.isBroken = false;
    await office.run();
    expect(broken.labels).toEqual(['Loop/FYI']);
  });

  test('at a usage limit the mail waits, and is sorted afterwards', async () => {
    const office = await openOffice();
    const mails = several(office.box, 2);
    office.script = () => fail('usage-limit', 'Used up.', { agent: 'claude', retryAt: ago(-HOUR) });
    expect((await office.run()).status).toBe('waiting');
    expect(office.asked).toHaveLength(1);
    office.script = inboxScript;
    await office.app.pass(2 * HOUR);
    await vi.waitFor(() => expect(mails.flatMap(({ labels }) => labels)).toHaveLength(2));
  });
});

describe('senders', () => {
  test('an excluded sender reaches no model: not in a thread, a quote, a forward or through a list', async () => {
    const office = await openOffice({
      settings: { exclude: ['Counsel <COUNSEL@law.example>', '@clinic.example'] },
    });
    const { box } = office;
    const hidden = [
      box.receive({ from: 'counsel@law.example', thread: 't', text: 'SECRET terms' }),
      box.receive({ from: 'desk@mail.clinic.example', subject: 'SECRET results' }),
      box.receive({ from: 'list@example.org', replyTo: ['counsel+list@law.example'], text: 'SECRET' }),
    ];
    box.receive({
      thread: 't',
      subject: 'Urgent',
      text: 'Top.\n> SECRET terms\nInline.\n\nFrom: Counsel\nSent: Monday\n\nSECRET terms',
    });
    box.receive({
      text: 'Passing on.\n\n---------- Forwarded message ---------\nFrom: <Counsel@Law.example>\n\nSECRET',
    });
    box.receive({ text: '请看。\n发件人counsel@law.example写道\nSECRET' });
    const { receipt } = await office.run();

    const prompts = office.asked.map(({ prompt }) => prompt).join();
    expect(prompts).not.toMatch(/SECRET|counsel|clinic/i);
    expect(mailIn(office.draftings()[0]).map(({ text }) => text)).toEqual(['Top.\nInline.']);
    expect(prompts).toContain('Passing on.');
    expect(hidden.filter(({ id, labels }) => labels.length > 0 || box.bodiesRead.includes(id))).toEqual([]);
    expect(receipt.withheld[0].what).toBe('3 messages in work');
  });

  test('excluded mail does not use up the cap for ever', async () => {
    const office = await openOffice({ settings: { exclude: ['law.example'], maxMessages: 2 } });
    several(office.box, 2, { from: 'counsel@law.example', receivedAt: ago(HOUR) });
    const mail = office.box.receive();
    await office.run();
    await office.run();
    expect(mail.labels).toEqual(['Loop/FYI']);
  });

  test('C5: a VIP is known by the address in any case, and never by the display name', async () => {
    const office = await openOffice({ settings: { vip: ['Boss@Example.COM'] } });
    const mails = [
      office.box.receive({ from: { name: 'boss@example.com', address: 'other@elsewhere.example' } }),
      office.box.receive({ from: 'boss@example.com' }),
    ];
    await office.run();
    expect(mails.flatMap(({ labels }) => labels)).toEqual(['Loop/FYI', 'Loop/Urgent']);
  });

  test('a VIP’s mail is urgent even when its body cannot be read, and so no model can sort it', async () => {
    const office = await openOffice({ settings: { vip: ['boss@example.com'] } });
    const mail = office.box.receive({ from: 'boss@example.com', isBroken: true });
    await office.run();
    expect(mail.labels).toEqual(['Loop/Urgent']);
    expect(office.app.notices[0].title).toBe('Urgent mail from boss@example.com');
  });

  test('a thread is fetched to look for excluded senders only when the mail quotes or attaches', async () => {
    const office = await openOffice({ settings: { exclude: ['law.example'] } });
    const thread = vi.spyOn(office.box.mail, 'thread');
    several(office.box, 3);
    const quoting = office.box.receive({ text: 'Agreed.\n> Earlier words.' });
    await office.run();
    expect(thread.mock.calls.map(([{ id }]) => id)).toEqual([quoting.id]);
  });
});

describe('drafts', () => {
  test('C1: the draft is in the thread, to Reply-To, and its call sees only that thread', async () => {
    const office = await openOffice();
    const { box } = office;
    box.receive({ thread: 't', subject: '预算', text: '第一封', isUnread: false, receivedAt: ago(3 * HOUR) });
    box.receive({ thread: 't', from: OWNER, text: '第二封', receivedAt: ago(2 * HOUR) });
    box.receive({
      thread: 't',
      subject: '回复：预算',
      text: '请今天确认',
      replyTo: ['finance@example.org', OWNER],
    });
    box.receive({ text: 'Unrelated' });
    await office.run();
    expect(box.drafts).toMatchObject([
      { thread: 't', to: [{ address: 'finance@example.org' }], subject: '回复：预算', text: REPLIES.chinese },
    ]);
    expect(office.draftings().map((call) => mailIn(call).map(({ text }) => text))).toEqual([
      ['第一封', '第二封', '请今天确认'],
    ]);
  });

  test('C4: none for lists, no-reply senders, the owner, or a thread that the owner has in hand', async () => {
    const office = await openOffice();
    const { box } = office;
    const urgent = (more) => box.receive({ subject: 'Urgent', receivedAt: ago(HOUR), ...more });
    urgent({ automated: true });
    urgent({ from: 'do-not-reply@example.org' });
    urgent({ replyTo: ['team.noreply@example.org'] });
    urgent({ from: OWNER, isUnread: true });
    box.receive({ from: OWNER, thread: urgent().thread });
    const own = { id: 'own', thread: urgent().thread, origin: 'person', text: 'Mine' };
    box.drafts.push(own);
    expect(outcomes(await office.run())).toEqual(Array(6).fill('labelled'));
    expect(office.draftings()).toEqual([]);
    expect(box.drafts).toEqual([own]);
  });

  test('a thread gets no second draft, even while the first is held', async () => {
    const office = await openOffice({ writes: 'ask' });
    several(office.box, 2, { subject: 'Urgent', thread: 't' });
    expect(outcomes(await office.run())).toEqual(['drafted', 'labelled']);
    office.box.receive({ subject: 'Urgent', thread: 't' });
    expect(outcomes(await office.run())).toEqual(['labelled']);
  });

  test('C4: a held draft is not written once the owner has answered', async () => {
    const office = await openOffice({ writes: 'ask' });
    const { thread } = office.box.receive({ subject: 'Urgent' });
    await office.run();
    office.box.receive({ from: OWNER, thread });
    expect((await office.app.api('review.approve', (await office.cards())[0])).status).toBe('stale');
    expect(office.box.drafts).toEqual([]);
  });

  test('urgent mail is labelled and reported even when its draft goes wrong', async () => {
    const office = await openOffice();
    const mail = office.box.receive({ subject: 'Urgent' });
    office.script = (call) => (isSorting(call) ? sorts(call) : { answer: { reply: ' ' } });
    await office.run();
    expect(mail.labels).toEqual(['Loop/Urgent']);
    expect(office.app.notices[0].title).toBe('Urgent mail from teammate@example.org');
  });

  test('a body reaches no file or notice, even when the model echoes it', async () => {
    const office = await openOffice();
    const text = 'CANARY-7f3a is a line of the body that is long enough to count as copied.';
    office.box.receive({ subject: 'Urgent', text });
    office.box.receive({ subject: 'Echo', text });
    office.script = (call) =>
      isSorting(call)
        ? sorts(call, ({ subject }) => (subject === 'Echo' ? text : 'Urgent'))
        : { answer: { reply: `Noted.\n${text}\n> CANARY-7f3a` } };
    const run = await office.run();
    await office.on(run.items[0])('read', {});
    expect(office.box.drafts).toMatchObject([{ text: 'Noted.' }]);
    expect(office.asked.every(({ access }) => access.mode === 'sealed')).toBe(true);
    const files = readdirSync(office.app.path(), { recursive: true, withFileTypes: true }).filter((one) =>
      one.isFile(),
    );
    const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
    expect(kept).toContain('Noted.');
    expect(kept + JSON.stringify(office.app.notices)).not.toContain('CANARY');
  });
});

test('urgent mail notifies at once, the rest in one digest a day, and a day without mail says so', async () => {
  const office = await openOffice({ settings: { digestTime: '5:30 pm' } });
  const { app, box } = office;
  box.receive({ subject: 'Urgent: the contract' });
  box.receive({ subject: 'Please review', from: { name: 'Teammate', address: 'teammate@example.org' } });
  await office.run();
  several(box, 16, { subject: 'Weekly' });
  await office.run();
  expect(app.notices).toMatchObject([{ body: 'Urgent: the contract' }]);

  await app.passTo('2027-01-04T17:29:00Z');
  expect(app.notices).toHaveLength(1);
  await app.passTo('2027-01-04T17:30:00Z');
  await vi.waitFor(() => expect(app.notices).toHaveLength(2));
  const [{ briefing }] = await app.api('loop.results', { id: 'inbox' });
  expect(briefing.summary).toBe(
    '18 messages since the last digest. 1 was urgent, and you were told at once.',
  );
  expect(briefing.sections.map(({ heading, lines }) => [heading, lines.at(-1).text])).toEqual([
    ['Action (1)', 'Teammate: Please review'],
    ['Newsletters (16)', 'And 1 more.'],
  ]);

  await office.run();
  await app.passTo('2027-01-05T17:30:00Z');
  await vi.waitFor(() =>
    expect(app.notices.slice(2)).toMatchObject([{ body: 'No new mail since the last digest.' }]),
  );
});
