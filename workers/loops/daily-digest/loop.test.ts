import { expect, test } from 'vitest';
import { DAY, HOUR, instant } from '../../../core/basics.ts';
import { brokenCodeHost, codeHostWith, entry } from '../../runtime/testing/queue.ts';
import { linesUnder, NOW, rig } from '../../runtime/testing/rig.ts';
import { calendarWith, meeting, person } from '../meeting-prep/testing/office.ts';
import { loop } from './loop.ts';

const NOTHING = { loops: [], urgentMail: [], awaitingReview: 0 };
const URGENT = [{ text: 'Sign the contract', detail: 'teammate' }];
const texts = (item, heading) => linesUnder(item, heading).map(({ text }) => text.replace(/\s/g, ' '));

test('one brief holds every source, each thing once, with no model', async () => {
  const declined = [person('owner', { isOwner: true, response: 'declined' })];
  const events = [
    meeting({ at: NOW + 2 * HOUR, title: 'Planning' }),
    meeting({ at: NOW + 3 * HOUR, title: 'Declined', attendees: declined }),
    meeting({ at: NOW, title: 'Holiday', allDay: true }),
    // 00:30 tomorrow in Berlin, though still today in UTC.
    meeting({ at: NOW + 15 * HOUR, title: 'Tomorrow' }),
  ];
  const code = codeHostWith({
    issues: [entry('a#1', 5), entry('a#2', 1, { confidential: true })],
    toReview: [entry('a!1')],
    todos: [entry('a#1', 0, { reason: 'assigned' }), entry('a#1', 0, { reason: 'mentioned' })],
  });
  const loops = [
    { title: 'Issues', outcomes: { fixed: 2, asked: 1, waiting: 1 } },
    { title: 'Inbox', outcomes: {}, trouble: 'Could not look.' },
  ];
  const desk = rig(loop, {
    accounts: { code, work: calendarWith(events), home: calendarWith(events) },
    main: { recap: () => ({ loops, urgentMail: URGENT, awaitingReview: 2 }) },
    timeZone: 'Europe/Berlin',
  });

  const [item] = (await desk.run()).items;

  expect(item.summary).toBe(
    'You have 1 meeting, 1 urgent message, 1 review, 1 to-do, 2 assigned issues. 2 cards wait in Review.',
  );
  expect(texts(item, 'Today’s meetings')).toEqual(['11:30 AM – 12:30 PM Planning']);
  expect(texts(item, 'Assigned issues')).toEqual(['a#2', 'a#1 Title']);
  expect(linesUnder(item, 'To-dos')).toMatchObject([{ detail: 'You were mentioned' }]);
  expect(linesUnder(item, 'Urgent mail')).toEqual(URGENT);
  expect(linesUnder(item, 'What your loops did')).toEqual([{ text: 'Issues', detail: '2 fixed, 1 asked' }]);
  expect(linesUnder(item, 'Loops in trouble')).toEqual([{ text: 'Inbox', detail: 'Could not look.' }]);
  expect(desk.asked).toEqual([]);
});

test.each([
  ['unreachable', undefined],
  ['signed-out', 'signed-out'],
])('a source that is %s is named once, and the brief still goes out', async (kind, alert) => {
  const desk = rig(loop, { accounts: { work: brokenCodeHost(kind) }, main: { recap: () => NOTHING } });
  const { items, problem } = await desk.run();
  expect(items[0].summary).toBe('Could not look at everything.');
  expect(texts(items[0], 'Could not read')).toEqual(['work']);
  expect(problem?.kind).toBe(alert);
});

test('each brief takes up where the last left off, over a weekend too', async () => {
  const times = [];
  const desk = rig(loop, { main: { recap: ({ since }) => (times.push(since), NOTHING) } });
  expect((await desk.run()).items[0].summary).toBe('Nothing awaits you today.');
  await desk.run({ at: NOW + 3 * DAY });
  expect(times).toEqual([instant(NOW - DAY), instant(NOW)]);
});

test('urgent mail can be left out', async () => {
  const main = { recap: () => ({ ...NOTHING, urgentMail: URGENT }) };
  const { items } = await rig(loop, { main, settings: { urgentMail: false } }).run();
  expect(items[0].briefing.sections).toEqual([]);
});

test('a run on one address is refused, and sends no brief', async () => {
  const desk = rig(loop, { main: { recap: () => NOTHING } });
  expect(await desk.run({ only: entry('a#1').url })).toMatchObject({
    items: [],
    problem: { kind: 'invalid' },
  });
});
