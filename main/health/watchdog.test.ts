import { expect, test } from 'vitest';
import { HOUR } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { engineWithLoop } from '../testing/engine.ts';

const alerts = async (app, words) =>
  (await app.api('status', {})).alerts
    .map(({ problem }) => problem.message)
    .filter((text) => text.includes(words));
const barks = (app) => app.notices.filter(({ body }) => body.includes('has not succeeded')).length;
const breakIt = (app) => (app.world.discover = () => fail('bad-answer', 'Nonsense came back.'));

/** Skips ahead with the Mac awake, and then lets an hour pass. */
async function hourFrom(app, time) {
  app.clock.jumpTo(`2027-01-${time}:00Z`);
  await app.pass(HOUR);
}

test('the watchdog tells once after two slots with no success, a weekend apart or not, and a success clears it', async () => {
  const app = await engineWithLoop({}, { now: '2027-01-07T09:30:00Z' });
  await app.pass(HOUR);
  breakIt(app);
  for (const time of ['08T10:00', '10T12:00']) await hourFrom(app, time);
  expect(barks(app)).toBe(0);
  await hourFrom(app, '11T10:00');
  expect(await alerts(app, 'has not succeeded')).toEqual([
    expect.stringContaining('since Jan 7, 2027, 10:00'),
  ]);
  await app.restart();
  await hourFrom(app, '12T10:00');
  expect(barks(app)).toBe(1);

  app.world.discover = () => undefined;
  await app.run();
  expect(await alerts(app, 'has not succeeded')).toEqual([]);
});

test('a new loop that only ever waits is reported too, once the outage is a long one', async () => {
  const app = await engineWithLoop({ schedule: '0 * * * *' });
  app.world.discover = () => fail('unreachable', 'No route.', { host: 'code.example' });
  await app.pass(3 * HOUR);
  expect(barks(app)).toBe(0);
  await hourFrom(app, '04T23:00');
  expect(barks(app)).toBe(1);
  expect(app.notices.at(-1).body).toContain('Waiting for code.example');
});

test('a run that never ends is reported too', async () => {
  const app = await engineWithLoop({ schedule: '0 * * * *' });
  app.world.discover = (worker) => worker.untilStopped();
  await app.pass(HOUR);
  await hourFrom(app, '04T15:00');
  expect(barks(app)).toBe(0);
  await hourFrom(app, '04T23:00');
  expect(barks(app)).toBe(1);
});

test('a pause, a new schedule and sleep are no silence', async () => {
  const app = await engineWithLoop({ schedule: '0 10 * * *' });
  await app.api('pause', {});
  await hourFrom(app, '09T12:00');
  await app.api('resume', {});
  await app.pass(HOUR);
  await app.power('suspend');
  await hourFrom(app, '15T12:00');
  await app.power('resume');
  await app.pass(HOUR);
  breakIt(app);
  await hourFrom(app, '16T10:00');
  await app.api('loop.update', { id: 'issues', kind: 'issues', use: ['code'], schedule: '0 10 1 * *' });
  await hourFrom(app, '20T10:00');
  expect(barks(app)).toBe(0);
});

test('a start after downtime says what was missed, paused loops aside, and a quick restart says nothing', async () => {
  const app = await engineWithLoop({ name: 'Work' });
  await app.addLoop({ id: 'resting', name: 'Resting' });
  await app.api('pause', { loop: 'resting' });
  await app.stop();
  app.clock.jumpTo('2027-01-04T10:01:00Z');
  await app.start();
  expect(await alerts(app, 'missed')).toEqual([]);

  await app.stop();
  app.clock.jumpTo('2027-01-07T12:00:00Z');
  await app.start();
  const said = /since Jan 5, 2027, 10:00.AM it missed Work \(3 slots\)\./;
  expect(await alerts(app, 'missed')).toEqual([expect.stringMatching(said)]);
  expect(app.notices.filter(({ body }) => said.test(body))).toHaveLength(1);
  await hourFrom(app, '08T12:00');
  expect(await alerts(app, 'missed')).toEqual([]);
});
