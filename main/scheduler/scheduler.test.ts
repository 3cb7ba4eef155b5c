import { describe, expect, test } from 'vitest';
import { DAY, HOUR, instant, MINUTE, SECOND } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { engineWithLoop, settle } from '../testing/engine.ts';
import { agentCall, answer, issue } from '../testing/worker.ts';

const unreachable = () =>
  fail('unreachable', 'code.example cannot be reached.', { host: 'code.example', account: 'code' });
const statuses = async (app) => (await app.runs()).map(({ status }) => status);

describe('time and sleep', () => {
  test('T1: killed between claiming a slot and starting the agent, the slot reads interrupted, then runs once', async () => {
    const app = await engineWithLoop();
    app.world.issues = [issue(1)];
    app.world.discover = (worker) => worker.untilStopped();
    await app.passTo('2027-01-04T10:00:01Z');
    await app.kill();
    app.world.discover = () => undefined;
    await app.start();

    expect(await app.runs()).toMatchObject([{ id: 'issues-20270104T1000Z', status: 'done' }]);
    expect(app.world.worked).toEqual(['app#1']);
    const timeline = await app.api('run.timeline', { id: 'issues-20270104T1000Z' });
    expect(timeline.map(({ event }) => event.text)).toContain(
      'Interrupted, because Loop X ended unexpectedly.',
    );
  });

  test('T2: five loops, a jump of three days and three resume events make five runs, queued', async () => {
    const app = await engineWithLoop();
    for (const id of ['b', 'c', 'd', 'e']) await app.addLoop({ id });
    const gate = Promise.withResolvers();
    app.world.discover = () => gate.promise;
    app.clock.jumpTo('2027-01-07T09:00:00Z');
    for (let count = 0; count < 3; count++) await app.power('resume');
    await app.pass(MINUTE);
    expect(await statuses(app)).toEqual(['running', 'queued', 'queued', 'queued', 'queued']);

    gate.resolve();
    await app.pass(MINUTE);
    const slots = { first: '2027-01-04T10:00:00.000Z', last: '2027-01-06T10:00:00.000Z', count: 3 };
    expect(await app.runs()).toMatchObject(Array(5).fill({ status: 'done', slots }));
    expect(app.jobs('run')).toHaveLength(5);
  });

  test('T3: a lid-shut wake starts nothing, and the real one does', async () => {
    const app = await engineWithLoop({ schedule: '0 3 * * *' });
    await app.power('suspend');
    app.clock.jumpTo('2027-01-05T04:00:00Z');
    await app.power('resume');
    await app.pass(22 * SECOND);
    await app.power('suspend');
    app.clock.jumpTo('2027-01-05T09:25:00Z');
    await app.pass(0);
    expect(await app.runs()).toMatchObject([{ status: 'waiting', reason: 'Waiting for this Mac to wake.' }]);
    await app.power('resume');
    await app.power('unlock');
    expect(await app.runs()).toMatchObject([{ status: 'done', startedAt: '2027-01-05T09:25:00.000Z' }]);
  });

  test('T3: sleep does not count against a job’s time limit, and time awake does', async () => {
    const app = await engineWithLoop();
    app.world.jobs['account.test'] = (_input, worker) => worker.untilStopped();
    const testing = app.api('account.test', { id: 'code' });
    await settle();
    app.clock.jumpTo('2027-01-04T09:50:00Z');
    await app.pass(MINUTE);
    expect(app.jobs('account.test')[0].isAlive()).toBe(true);
    await app.pass(MINUTE);
    expect((await testing).problem.kind).toBe('timeout');
  });

  test('after a wake a run waits for the network, but not for ever', async () => {
    const app = await engineWithLoop();
    app.online = false;
    app.clock.jumpTo('2027-01-04T11:00:00Z');
    await app.power('resume');
    await app.pass(2 * MINUTE);
    expect(await app.runs()).toMatchObject([{ reason: 'Waiting for the network.' }]);
    await app.pass(2 * MINUTE);
    expect(await statuses(app)).toEqual(['done']);
  });

  test('T4: a Monday loop that ran does not run on a Friday wake', async () => {
    const app = await engineWithLoop({ schedule: '0 19 * * 1' });
    await app.passTo('2027-01-04T19:01:00Z');
    app.clock.jumpTo('2027-01-08T09:00:00Z');
    await app.power('resume');
    await app.pass(HOUR);
    await app.restart();
    expect(await statuses(app)).toEqual(['done']);
  });

  test.each([
    ['30 1 * * *', '2026-11-01T04:00:00Z'],
    ['30 2 * * *', '2027-03-14T05:00:00Z'],
  ])('T5: “%s” in New York runs once on the day from %s, when the preview says', async (schedule, now) => {
    const timing = { schedule, tz: 'America/New_York' };
    const app = await engineWithLoop(timing, { now });
    const preview = await app.api('schedule.next', { ...timing, count: 1 });
    await app.pass(12 * HOUR);
    expect((await app.runs()).map(({ startedAt }) => startedAt)).toEqual(preview);
  });

  test('T6: a loop that is added or rescheduled after today’s slot waits for the next', async () => {
    const app = await engineWithLoop({}, { now: '2027-01-04T10:30:00Z' });
    await app.pass(HOUR);
    const loop = await app.api('loop.update', {
      id: 'issues',
      kind: 'issues',
      use: ['code'],
      schedule: '0 11 * * *',
    });
    await app.restart();
    expect(await app.runs()).toEqual([]);
    expect(loop.nextAt).toBe('2027-01-05T11:00:00.000Z');
  });

  test('a loop with no zone follows the Mac’s', async () => {
    const app = await engineWithLoop();
    app.clock.zone = 'Asia/Shanghai';
    expect((await app.api('loop.list', {}))[0].nextAt).toBe('2027-01-05T02:00:00.000Z');
  });

  test('a clock that is set back fires no slot twice, and one that was far ahead silences nothing', async () => {
    const app = await engineWithLoop();
    await app.passTo('2027-01-04T10:05:00Z');
    app.clock.jumpTo('2027-01-04T07:00:00Z');
    await app.power('unlock');
    await app.passTo('2027-01-04T11:00:00Z');
    expect(await app.runs()).toHaveLength(1);

    app.clock.jumpTo('2028-01-04T11:00:00Z');
    await app.power('unlock');
    app.clock.jumpTo('2027-01-06T09:00:00Z');
    expect((await app.api('loop.list', {}))[0].nextAt).toBe('2027-01-06T10:00:00.000Z');
  });

  test('slots that come during a run are recorded as skipped', async () => {
    const app = await engineWithLoop({ schedule: '*/10 * * * *' });
    app.world.discover = (worker) => worker.untilStopped();
    await app.pass(35 * MINUTE);
    expect(await app.runs()).toMatchObject([
      { status: 'running' },
      { status: 'skipped', slots: { count: 2 } },
    ]);
  });

  test('an idle hour sets one timer every five minutes and sends no event', async () => {
    const app = await engineWithLoop({ schedule: '0 23 * * *' });
    await app.pass(HOUR);
    const before = { timers: app.clock.timersSet, events: app.events.length };
    await app.pass(HOUR);
    expect(app.clock.timersSet - before.timers).toBeLessThanOrEqual(13);
    expect(app.events).toHaveLength(before.events);
  });
});

describe('waiting', () => {
  test('T7: three hours with no route are "Waiting for HOST", one notice, then one run', async () => {
    const app = await engineWithLoop({ schedule: '0 * * * *' });
    await app.addLoop({ id: 'second' });
    app.world.discover = unreachable;
    await app.passTo('2027-01-04T13:05:00Z');
    await app.restart();
    expect(await app.runs('issues')).toMatchObject([
      { status: 'waiting', reason: 'Waiting for code.example.' },
    ]);
    expect((await app.api('status', {})).alerts).toHaveLength(1);
    // Each of the two loops has told its channel once.
    expect(app.world.digests().map(({ summary }) => summary)).toEqual(
      Array(2).fill('Waiting for code.example.'),
    );

    app.world.discover = () => undefined;
    await app.pass(20 * MINUTE);
    expect(await app.runs('issues')).toMatchObject([{ status: 'done', slots: { count: 4 } }]);
    expect(app.notices.map(({ body }) => body)).toEqual(['Waiting for code.example.']);
    expect((await app.api('status', {})).alerts).toEqual([]);
  });

  test('a short wait sends nothing, and a long one says what is done so far', async () => {
    const app = await engineWithLoop();
    app.world.issues = [issue(1), issue(2)];
    app.world.work = ({ key }) => (key === 'app#1' ? answer() : unreachable());
    await app.run();
    await app.pass(20 * MINUTE);
    expect(app.world.digests()).toEqual([]);
    await app.pass(20 * MINUTE);
    expect(app.world.digests()).toHaveLength(1);
    expect(app.world.digests()[0].sections[0]).toMatchObject({ heading: 'Answered' });
  });

  test('G12: a resumed run is told how many items it has finished, until the next slot', async () => {
    const app = await engineWithLoop();
    const counts = [];
    app.world.issues = [issue(1), issue(2)];
    app.world.discover = (_worker, { finished }) => void counts.push(finished);
    app.world.work = ({ key }) => (key === 'app#1' ? answer() : unreachable());
    await app.run();
    await app.pass(MINUTE);
    expect(counts).toEqual([undefined, 1]);
    await app.passTo('2027-01-04T10:30:00Z');
    expect(counts.at(-1)).toBe(0);
  });

  test('Run now makes a waiting run try at once', async () => {
    const app = await engineWithLoop();
    app.world.discover = unreachable;
    const waiting = await app.run();
    expect(waiting.status).toBe('waiting');
    app.world.discover = () => undefined;
    expect(await app.run()).toMatchObject({ id: waiting.id, status: 'done' });
  });

  test('T8: sleep in the middle of an agent spends no attempt and writes nothing', async () => {
    const app = await engineWithLoop();
    app.world.issues = [issue(1)];
    app.world.work = () => (app.world.worked.length <= 4 ? fail('interrupted', 'The Mac slept.') : answer());
    expect(await app.run()).toMatchObject({
      status: 'waiting',
      items: [{ outcome: 'waiting', active: false }],
    });
    expect([app.world.written, app.notices]).toEqual([[], []]);
    await app.pass(30 * MINUTE);
    expect(await app.runs()).toMatchObject([{ status: 'done', outcomes: { answered: 1 } }]);
  });
});

describe('the subscription', () => {
  const reset = '2027-01-04T14:00:00.000Z';
  const atLimit =
    (app) =>
    (_item, _worker, { agent }) =>
      agent === 'claude' && instant(app.clock.now()) < reset
        ? fail('usage-limit', 'The limit is reached.', { agent, retryAt: reset })
        : answer();
  const using =
    (used) =>
    async (_item, { host }, { agent }) => {
      const windows = agent === 'claude' ? [{ window: 'five-hour', used, resetsAt: reset }] : [];
      await host('event', { event: agentCall(agent, { windows }) });
      return answer();
    };

  test('M3: at a usage limit every loop waits for the reset, with no comment and no attempt spent', async () => {
    const app = await engineWithLoop();
    await app.addLoop({ id: 'second' });
    app.world.issues = [issue(1)];
    app.world.work = atLimit(app);
    await app.passTo('2027-01-04T13:59:00Z');
    expect(await app.runs()).toMatchObject(Array(2).fill({ status: 'waiting', waitingUntil: reset }));
    expect(app.jobs('run')).toHaveLength(1);
    expect(app.world.written).toEqual([]);
    expect((await app.api('agent.list', {}))[0].limitedUntil).toBe(reset);
    expect((await app.api('agent.allowances', {}))[0]).toMatchObject({ name: 'claude', limitedUntil: reset });
    await app.pass(2 * MINUTE);
    expect(await app.runs()).toMatchObject(Array(2).fill({ status: 'done', outcomes: { answered: 1 } }));
  });

  test('the fallback takes over at a limit, with no alert', async () => {
    const app = await engineWithLoop({ fallbackAgent: 'codex' });
    app.world.issues = [issue(1)];
    app.world.work = atLimit(app);
    expect(await app.run()).toMatchObject({ status: 'done', agent: 'codex' });
    expect(app.notices.map(({ body }) => body)).toEqual(['Handled 1 item.']);
  });

  test('a reviewer’s limit makes the run wait, and not spin', async () => {
    const app = await engineWithLoop();
    app.world.discover = () =>
      fail('usage-limit', 'The limit is reached.', { agent: 'codex', retryAt: reset });
    expect(await app.run()).toMatchObject({ status: 'waiting', waitingUntil: reset });
    await app.pass(HOUR);
    expect(app.jobs('run')).toHaveLength(1);
  });

  test('the reserve stops scheduled work between items, and the rest follows at the reset', async () => {
    const app = await engineWithLoop();
    app.preferences.reservePercent = 30;
    app.world.issues = [issue(1), issue(2)];
    app.world.work = using(0.7);
    await app.passTo('2027-01-04T13:00:00Z');
    expect(await app.runs()).toMatchObject([
      { status: 'done', outcomes: { answered: 1 } },
      { status: 'waiting', waitingUntil: reset, reason: expect.stringContaining('30%') },
    ]);
    expect(app.world.digests()[0].summary).toContain('1 item is left for a later run.');
    await app.pass(2 * HOUR);
    expect(app.world.worked).toEqual(['app#1', 'app#2']);
  });

  test('inside the reserve the same run moves to the fallback', async () => {
    const app = await engineWithLoop({ fallbackAgent: 'codex' });
    app.preferences.reservePercent = 30;
    app.world.issues = [issue(1), issue(2)];
    app.world.work = using(0.9);
    await app.pass(HOUR);
    const [run] = await app.runs();
    expect((await app.api('run.show', run)).receipt.sent.map(({ agent }) => agent)).toEqual([
      'claude',
      'codex',
    ]);
  });

  test.each([{ dailyItems: 2 }, { dailyTokens: 200 }])(
    'the cap %o holds scheduled work until midnight, but not Run now',
    async (cap) => {
      const app = await engineWithLoop(cap);
      app.world.issues = [1, 2, 3, 4, 5].map((number) => issue(number));
      app.world.work = using(0);
      await app.passTo('2027-01-04T23:59:00Z');
      expect(app.world.worked).toHaveLength(2);
      await app.pass(2 * MINUTE);
      expect(app.world.worked).toHaveLength(4);
      expect((await app.run()).status).toBe('done');
      expect(app.world.worked).toHaveLength(5);
    },
  );
});

describe('pause', () => {
  test('it survives a restart, its slots are skipped on one record, and Run now still runs', async () => {
    const app = await engineWithLoop();
    app.world.issues = [issue(1), issue(2)];
    await app.api('pause', {});
    await app.restart();
    await app.pass(2 * DAY);
    expect(await app.runs()).toMatchObject([
      { status: 'skipped', reason: 'Skipped while paused.', slots: { count: 2 } },
    ]);
    expect((await app.run()).outcomes).toEqual({ answered: 2 });
    expect((await app.api('resume', {})).paused).toBe(false);
    await settle();
    expect(await statuses(app)).toEqual(['skipped', 'done']);
  });

  test('it lets the current item finish and starts no other until it ends', async () => {
    const app = await engineWithLoop();
    app.world.issues = [issue(1), issue(2)];
    app.world.work = async ({ key }) => {
      if (key === 'app#1') await app.api('pause', { loop: 'issues', until: '2027-01-04T09:30:00Z' });
      return answer();
    };
    expect((await app.run()).outcomes).toEqual({ answered: 1 });
    await app.pass(29 * MINUTE);
    expect(app.world.writtenKinds()).toHaveLength(1);
    await app.pass(2 * MINUTE);
    expect(app.world.worked).toEqual(['app#1', 'app#2']);
  });

  test('when it ends while the app is closed, only the slots after it run', async () => {
    const app = await engineWithLoop({ schedule: '0 * * * *' });
    await app.api('pause', { until: '2027-01-04T12:00:00Z' });
    await app.stop();
    app.clock.jumpTo('2027-01-04T14:30:00Z');
    await app.start();
    expect(await app.runs()).toMatchObject([
      { status: 'skipped', slots: { count: 2 } },
      { status: 'done', slots: { count: 3, first: '2027-01-04T12:00:00.000Z' } },
    ]);
  });
});
