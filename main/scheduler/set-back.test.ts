import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { engineWithLoop } from '../testing/engine.ts';
import { issue } from '../testing/worker.ts';

const hoursOf = async (app) =>
  (await app.runs()).map(({ slots: { first, last, count } }) =>
    [first.slice(11, 13), last.slice(11, 13), count].join(' '),
  );

test('slots that a clock ahead of its time claimed each keep one outcome, and none after them is lost', async () => {
  const app = await engineWithLoop({ schedule: '0 * * * *' });
  app.clock.shift(4.5 * HOUR);
  await app.pass(45 * MINUTE);
  expect(await hoursOf(app)).toEqual(['10 13 4', '14 14 1']);

  app.clock.shift(-4.5 * HOUR);
  await app.pass(10 * MINUTE);
  app.clock.shift(6 * HOUR);
  await app.pass(4 * MINUTE);
  await app.power('unlock');
  expect(await hoursOf(app)).toEqual(['10 10 1', '14 14 1', '11 15 4']);
});

test.each(['while it runs', 'while it is closed'])(
  'a clock that is set back %s makes no wait longer',
  async (when) => {
    const app = await engineWithLoop({ schedule: '0 0 29 2 *' });
    app.world.issues = [issue(1)];
    app.world.write = () => fail('unavailable', 'It answered 503.');
    await app.run();
    app.world.discover = () => fail('unreachable', 'It cannot be reached.');
    await app.api('run.start', { loop: 'issues' });
    await app.power('resume');
    await app.pass(10 * MINUTE);

    if (when === 'while it is closed') await app.stop();
    app.clock.shift(-DAY);
    Object.assign(app.world, { discover: () => undefined, write: (_deed, store) => store() });
    if (when === 'while it is closed') await app.start();
    await app.pass(7 * MINUTE);
    expect((await app.runs()).map(({ status }) => status)).toEqual(['done', 'done']);
    expect(app.world.writtenKinds()).toEqual(['issue.comment']);
  },
);
