import { describe, expect, test, vi } from 'vitest';
import { uidOf } from '../outlook-calendar/uid.ts';
import { describeCalendar } from '../testing/contracts/calendar.ts';
import { problemOf } from '../testing/open.ts';
import { peekAtCalendar } from './calendar.ts';
import { openOffice } from './testing/open.ts';

const MARCH = { from: '2027-03-01T00:00:00.000Z', to: '2027-04-01T00:00:00.000Z' };
const start = '2027-03-01T10:00:00+08:00';

const worldOf = (type) => async () => {
  const { server, open } = await openOffice(type);
  return { ...server, open: (effects) => open({ effects }) };
};

describeCalendar('google-calendar', worldOf('google-calendar'));
describeCalendar('outlook-calendar', worldOf('outlook-calendar'));

describe.each(['google-calendar', 'outlook-calendar'])('%s', (type) => {
  test('C9: a weekly meeting in China, one moved, one excluded and one cancelled', async () => {
    const { server, calendar, peek } = await openOffice(type);
    const changes = { 1: { movedTo: '2027-03-09T15:00:00+08:00' }, 2: 'excluded', 3: 'cancelled' };
    server.addMeeting({ title: '周会', start, weeks: 5, changes, uid: 'weekly@example.com' });
    Object.assign(server.paging, { size: 2, gaps: true });

    const starts = ['2027-03-01T02:00:00.000Z', '2027-03-09T07:00:00.000Z', '2027-03-29T02:00:00.000Z'];
    expect(await calendar.events(MARCH)).toMatchObject(
      starts.map((at) => ({ start: at, uid: 'weekly@example.com', recurring: true, allDay: false })),
    );
    server.paging.staleTokens = 1;
    expect((await peek(MARCH)).items).toEqual(starts.map((at) => ({ title: '周会', start: at })));
    expect(server.paging.staleTokens).toBe(0);
  });

  test('reads the calendar that is named, and lists the names when there is none such', async () => {
    const { server, open } = await openOffice(type);
    server.addMeeting({ title: 'Main', start });
    server.addMeeting({ title: 'Shared', start, calendar: 'Team 日历' });
    const named = await open({ settings: { calendar: 'team 日历' } });
    expect(await named.calendar.events(MARCH)).toMatchObject([{ title: 'Shared' }]);
    const wrong = await open({ settings: { calendar: 'Teem' } });
    expect(await problemOf(wrong.test())).toMatchObject({
      path: 'settings.calendar',
      fix: expect.stringContaining('Team 日历'),
    });
  });

  test('Test names who is signed in and the permission that is missing', async () => {
    const office = await openOffice(type);
    expect(await office.test()).toEqual({ identity: 'owner@example.com', missing: [], warnings: [] });
    const narrow = await office.open({ token: office.server.issueToken('User.Read') });
    expect((await narrow.test()).missing).toEqual([
      expect.stringMatching(/calendar\.readonly$|^Calendars\.Read$/),
    ]);
  });
});

test('an Exchange id loses its occurrence’s date, and any other id stays as it is', () => {
  const id = (date) =>
    `040000008200E00074C5B7101A82E008${date}${'12'.repeat(8)}${'00'.repeat(8)}10000000${'AB'.repeat(16)}`;
  expect(uidOf(id('07EB0301').toLowerCase())).toBe(id('00000000'));
  expect(uidOf('Plain@example.com')).toBe('Plain@example.com');
});

test('in Google Calendar the organiser of a booking that Gmail added is no person', async () => {
  const { server, calendar } = await openOffice('google-calendar');
  server.addMeeting({ title: 'Flight', start, organiser: 'unknownorganizer@calendar.google.com' });
  expect((await calendar.events(MARCH))[0].organiser.isResource).toBe(true);
});

test('a peek that ends in the past covers the week before, and a backward one asks nothing', async () => {
  const events = vi.fn(async () => []);
  const [from, to] = ['2020-03-01T00:00:00.000Z', '2020-03-08T00:00:00.000Z'];
  await peekAtCalendar({ events }, { to });
  expect(events.mock.calls).toEqual([[{ from, to }]]);

  expect((await problemOf(peekAtCalendar({ events }, { from: to, to: from }))).kind).toBe('invalid');
  expect(events).toHaveBeenCalledOnce();
});
