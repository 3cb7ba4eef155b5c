import { describe, expect, test } from 'vitest';
import type { Meeting } from '../../../e2e/stand-ins/office/meeting.ts';
import { problemOf } from '../open.ts';
import type { FallibleWorld } from './world.ts';

/** The empty calendar of owner@example.com. */
export interface CalendarWorld extends FallibleWorld {
  addMeeting(meeting: Omit<Meeting, 'calendar'>): void;
}

const MARCH = { from: '2027-03-01T00:00:00.000Z', to: '2027-04-01T00:00:00.000Z' };
const start = '2027-03-01T10:00:00+08:00';

/** What every calendar promises. */
export function describeCalendar(type: string, begin: () => Promise<CalendarWorld>): void {
  async function setUp() {
    const world = await begin();
    return { world, ...(await world.open([])) };
  }

  describe(`calendar on ${type}`, () => {
    test('gives all that overlaps the range, by start', async () => {
      const { world, calendar } = await setUp();
      world.addMeeting({ title: 'Last', start: '2027-03-31T23:45:00Z' });
      world.addMeeting({ title: 'Before', start: '2027-02-28T22:00:00Z' });
      world.addMeeting({ title: 'Under way', start: '2027-02-28T23:45:00Z' });
      world.addMeeting({ title: 'After', start: '2027-04-01T01:00:00Z' });
      expect((await calendar.events(MARCH)).map(({ title }) => title)).toEqual(['Under way', 'Last']);
    });

    test('a series comes expanded, with a moved meeting at its new time and no cancelled one', async () => {
      const { world, calendar } = await setUp();
      const changes = { 0: { movedTo: '2027-03-10T15:00:00+08:00' }, 2: 'excluded', 3: 'cancelled' };
      world.addMeeting({ title: '周会', start, weeks: 5, changes });
      expect(await calendar.events(MARCH)).toMatchObject(
        ['03-08T02', '03-10T07', '03-29T02'].map((at) => ({
          title: '周会',
          start: `2027-${at}:00:00.000Z`,
          recurring: true,
        })),
      );
    });

    test('a series has one uid, which no other meeting shares', async () => {
      const { world, calendar } = await setUp();
      world.addMeeting({ title: 'Weekly', start, weeks: 2 });
      world.addMeeting({ title: 'Other', start: '2027-03-20T10:00:00Z' });
      const [first, second, other] = (await calendar.events(MARCH)).map(({ uid }) => uid);
      expect([second === first, other === first]).toEqual([true, false]);
    });

    test('tells the owner, rooms and answers apart, and writes links out', async () => {
      const { world, calendar } = await setUp();
      world.addMeeting({
        title: 'Planning',
        start,
        organiser: 'Teammate@Example.com',
        ownResponse: 'declined',
        guests: [
          { address: 'room@example.com', room: true },
          { address: 'reporter@example.com', response: 'tentative' },
        ],
        html: '<p>See <a href="https://example.com/issues/1">the issue</a></p>',
        joinUrl: 'https://meet.example.com/a',
      });
      world.addMeeting({ title: 'Holiday', start: '2027-03-02', joinUrl: 'javascript:alert(1)' });

      const [planning, holiday] = await calendar.events(MARCH);
      expect(planning).toMatchObject({
        end: '2027-03-01T02:30:00.000Z',
        recurring: false,
        description: 'See the issue (https://example.com/issues/1)',
        organiser: { address: 'teammate@example.com', isOwner: false },
        joinUrl: 'https://meet.example.com/a',
      });
      expect(planning.attendees.filter(({ address }) => address !== 'teammate@example.com')).toMatchObject([
        { isOwner: true, response: 'declined' },
        { isOwner: false, isResource: true },
        { isOwner: false, isResource: false, response: 'tentative' },
      ]);
      expect(holiday).toMatchObject({
        allDay: true,
        organiser: { isOwner: true },
        attendees: [],
        joinUrl: undefined,
      });
    });

    test('a calendar that cannot be reached is never taken for an empty one', async () => {
      const { world, calendar } = await setUp();
      await world.goOffline();
      expect(await problemOf(calendar.events(MARCH))).toMatchObject({ kind: 'unreachable' });
    });
  });
}
