import { beforeEach, describe, expect, test, vi } from 'vitest';
import { DAY, HOUR, instant, MINUTE } from '../../../core/basics.ts';
import { fail } from '../../../core/problem.ts';
import * as agents from '../../agents/index.ts';
import { linesUnder, NOW } from '../../runtime/testing/rig.ts';
import { calendarWith, meeting, openOffice, person } from './testing/office.ts';

// The real CLIs play their part in e2e/meetings.
const agent = vi.spyOn(agents, 'askAgent');
const advice = (more = {}) => ({ summary: 'A summary.', points: [], followUps: [], ...more });
const lastPrompt = () => agent.mock.lastCall[2].prompt;
beforeEach(() => void agent.mockReset().mockResolvedValue(advice()));

const unreachable = async () => fail('unreachable', 'The host cannot be reached.');
const texts = (item, heading) => linesUnder(item, heading).map(({ text }) => text);

function mailbox(headers = [], addresses = ['owner@example.com']) {
  return { type: 'imap', mail: { addresses: async () => addresses, withPeople: vi.fn(async () => headers) } };
}

describe('which meetings, and when', () => {
  test('M4: with nothing due it asks no agent and no mailbox, and wakes on the minute', async () => {
    const mail = { type: 'imap', mail: { addresses: vi.fn() } };
    const office = openOffice(
      { work: calendarWith([meeting({ at: NOW + 2 * DAY })]), mail },
      { minutesBefore: 20 },
    );
    const briefAt = instant(NOW + 2 * DAY - 20 * MINUTE);
    expect(await office.run()).toEqual({ items: [], wakeAt: briefAt });
    expect(await office.act('upcoming', {})).toMatchObject([{ title: 'Planning', briefAt }]);
    expect(agent).not.toHaveBeenCalled();
    expect(mail.mail.addresses).not.toHaveBeenCalled();

    expect((await office.run({ at: Date.parse(briefAt) })).items).toMatchObject([
      { briefing: { urgency: 'urgent' } },
    ]);
    expect(await office.run()).toEqual({ items: [] });
  });

  const owner = person('owner', { isOwner: true });
  test.each([
    ['all day', { allDay: true }],
    ['declined', { attendees: [{ ...owner, response: 'declined' }] }],
    ['with nobody', { organiser: undefined, attendees: [] }],
    ['with a room', { organiser: owner, attendees: [owner, person('room', { isResource: true })] }],
    [
      'declined by all others',
      { organiser: owner, attendees: [person('teammate', { response: 'declined' })] },
    ],
    ['of an organiser alone', { attendees: [] }],
    ['over before the first look', { at: NOW - 2 * HOUR }],
  ])('a meeting %s gets no brief', async (_, more) => {
    expect(await openOffice({ work: calendarWith([meeting(more)]) }).run()).toEqual({ items: [] });
  });

  test('a mailbox tells which attendee is the owner', async () => {
    const declined = meeting({ attendees: [person('owner', { response: 'declined' })] });
    expect(await openOffice({ work: calendarWith([declined]), mail: mailbox() }).run()).toEqual({
      items: [],
    });
  });

  test('C10: after a sleep, a meeting that has ended is recorded as skipped and one under way is briefed', async () => {
    const events = [meeting({ at: NOW + 2 * HOUR }), meeting({ at: NOW + 3 * DAY, title: 'Under way' })];
    const office = openOffice({ work: calendarWith(events) });
    await office.run();
    const { items } = await office.run({ at: NOW + 3 * DAY + MINUTE });
    expect(items.map(({ title, outcome, briefing }) => [title, outcome, Boolean(briefing)])).toEqual([
      ['Under way', 'briefed', true],
      ['Planning', 'skipped', false],
    ]);
    expect(agent).toHaveBeenCalledOnce();
  });

  test('a moved meeting gets a new brief, and a renamed one does not', async () => {
    const events = [meeting()];
    const office = openOffice({ work: calendarWith(events) });
    await office.run();
    events[0] = meeting({ uid: 'Planning', title: 'Roadmap' });
    expect((await office.run()).items).toEqual([]);
    events[0] = meeting({ at: NOW + 40 * MINUTE });
    expect((await office.run()).items).toHaveLength(1);
  });

  test.each([{ title: 'FW: Planning', uid: 'Planning' }, { uid: 'imported' }])(
    'one meeting on two calendars gets one brief, also once the first has lost it (%o)',
    async (copy) => {
      const first = [meeting()];
      const office = openOffice({ work: calendarWith(first), home: calendarWith([meeting(copy)]) });
      expect((await office.run()).items).toHaveLength(1);
      first.pop();
      expect((await office.run()).items).toEqual([]);
    },
  );

  test('a meeting that is asked for by its call’s address is briefed at once', async () => {
    const joinUrl = 'https://meet.example/abc';
    const office = openOffice({ work: calendarWith([meeting({ at: NOW + DAY, joinUrl })]) });
    expect((await office.run({ only: joinUrl })).items).toHaveLength(1);
    expect((await office.run({ only: 'https://meet.example/other' })).problem.kind).toBe('invalid');
    expect((await office.run({ at: NOW + DAY - 45 * MINUTE })).items).toHaveLength(1);
  });
});

describe('what a brief holds', () => {
  test('mail is subject, sender and date, and no address of the owner’s is a search term', async () => {
    const from = { name: 'Teammate', address: 'teammate@example.com' };
    const work = mailbox([
      { subject: 'Budget', from, receivedAt: instant(NOW), replyTo: [], cc: [person('bystander')] },
    ]);
    const attendees = [
      ...['owner', 'owner+lists', 'private', 'guest'].map((name) => person(name)),
      person('alias', { isOwner: true }),
      person('room', { isResource: true }),
    ];
    const accounts = {
      calendar: calendarWith([meeting({ attendees })]),
      work,
      home: mailbox([], ['private@example.com']),
    };
    const [item] = (await openOffice(accounts).run()).items;
    expect(work.mail.withPeople.mock.calls).toEqual([
      [['teammate@example.com', 'guest@example.com'], { since: instant(NOW - 14 * DAY), limit: 8 }],
    ]);
    expect(linesUnder(item, 'Recent mail')).toEqual([
      { text: 'Budget', detail: 'Teammate (teammate@example.com) · Mon, Mar 1' },
    ]);
    expect(lastPrompt()).not.toContain('bystander');
    expect(agent.mock.lastCall[2].access).toEqual({ mode: 'sealed' });
  });

  test('a source or an agent that fails is named, and the brief goes out all the same', async () => {
    agent.mockImplementation(async () => fail('usage-limit', 'The limit is reached.', { agent: 'claude' }));
    const { items, problem } = await openOffice({
      work: calendarWith([meeting({ description: '- Budget https://code.example/a/b/-/issues/1' })]),
      mail: { type: 'imap', mail: { addresses: unreachable } },
      code: { type: 'gitlab', issues: { locate: unreachable } },
    }).run();
    expect(problem).toBeUndefined();
    expect(linesUnder(items[0], 'Agenda')).toEqual([
      { text: 'Budget', url: 'https://code.example/a/b/-/issues/1' },
    ]);
    expect(texts(items[0], 'Not available for this brief')).toEqual(['mail', 'code', 'Claude Code']);
  });

  test('a calendar that is down at the minute is briefed from the last look, and the run says so', async () => {
    const work = calendarWith([meeting({ at: NOW + HOUR }), meeting({ at: NOW + DAY, title: 'Later' })]);
    const office = openOffice({ work });
    await office.run();
    work.calendar.events = unreachable;
    const { items, problem, wakeAt } = await office.run({ at: NOW + 15 * MINUTE });
    expect(texts(items[0], 'Not available for this brief')).toEqual(['work']);
    expect([problem.kind, wakeAt]).toEqual(['unreachable', instant(NOW + DAY - 45 * MINUTE)]);
  });

  test('only offered links survive, in the summary, the points and the follow-ups', async () => {
    const url = 'https://docs.example/plan';
    agent.mockResolvedValue({
      summary: `See ${url}. Or ${url}?leak=1.`,
      points: [
        { text: 'Read it', url },
        { text: 'Sign in at [the bank](https://bank.example/)', url: 'https://bank.example/' },
      ],
      followUps: ['Open ht\u0000tps://bank.example/now'],
    });
    const [item] = (await openOffice({ work: calendarWith([meeting({ description: `(${url})` })]) }).run())
      .items;
    expect(item.summary).toBe(`See ${url}. Or (link removed).`);
    expect(linesUnder(item, 'Worth raising')[0]).toEqual({ text: 'Read it', url });
    expect(JSON.stringify(item)).not.toContain('bank.example');
  });
});

describe('a series', () => {
  async function afterFirstWeek() {
    const weeks = [0, 1, 2].map((week) =>
      meeting({ at: NOW + 30 * MINUTE + week * 7 * DAY, recurring: true }),
    );
    const office = openOffice({ work: calendarWith(weeks) });
    agent.mockResolvedValue(advice({ summary: 'Week one.', followUps: ['Send the figures', 'Book a room'] }));
    const { series } = (await office.run()).items[0].detail;
    return { ...office, series };
  }

  test('carries its last summary, the notes and the open follow-ups, and never reopens a ticked one', async () => {
    const { act, run, series } = await afterFirstWeek();
    await act('notes.set', { series, text: 'We chose plan B.' });
    const [figures, room] = (await act('followUp.add', { series, text: 'Ask\nlegal' })).followUps;
    await act('followUp.tick', { series, id: figures.id, done: true });
    await act('followUp.remove', { series, id: room.id });

    const [item] = (await run({ at: NOW + 7 * DAY })).items;
    expect(texts(item, 'Last time')).toEqual(['Week one.']);
    expect(texts(item, 'Open follow-ups')).toEqual(['Ask legal']);
    expect(texts(item, 'Your notes')).toEqual(['We chose plan B.']);
    expect(lastPrompt()).toMatch(/Week one\.[^]*plan B[^]*done: Send the figures/);
  });

  test('what the owner writes while the agent works is kept', async () => {
    const { act, run, series } = await afterFirstWeek();
    agent.mockImplementation(async () => {
      await act('notes.set', { series, text: 'Typed meanwhile.' });
      await act('followUp.add', { series, text: 'Added meanwhile' });
      return advice();
    });
    await run({ at: NOW + 7 * DAY });
    const { notes, followUps } = await act('notebook', { series });
    expect([notes, followUps.at(-1).text]).toEqual(['Typed meanwhile.', 'Added meanwhile']);
  });

  test('bad input is refused with its reason', async () => {
    const { act, series } = await afterFirstWeek();
    await expect(act('followUp.add', { series, text: ' ' })).rejects.toThrow('Say what there is');
    await expect(act('notes.set', { series, text: 'x'.repeat(4001) })).rejects.toThrow('at most 4000');
    await expect(act('followUp.tick', { series, id: 'none', done: true })).rejects.toThrow(
      'no follow-up none',
    );
  });
});

test('a linked page informs the brief, and one that cannot be read is named in it', async () => {
  const [plan, hidden] = ['https://pages.example/plan', 'https://pages.example/hidden'];
  const pageAt = async (url) =>
    url === plan
      ? { title: 'The plan', url, text: 'Ship in May.', isCut: false }
      : fail('not-found', 'Not shared.');
  const office = openOffice({
    work: calendarWith([meeting({ description: `Read ${hidden} and ${plan}.` })]),
    wiki: { type: 'notion', pages: { pageAt } },
  });
  const [item] = (await office.run()).items;
  expect(lastPrompt()).toContain('Ship in May.');
  expect(linesUnder(item, 'Linked pages')).toEqual([{ text: 'The plan', url: plan }]);
  expect(texts(item, 'Not available for this brief')).toEqual([hidden]);
});
