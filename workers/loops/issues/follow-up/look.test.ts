import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../../core/basics.ts';
import { fail } from '../../../../core/problem.ts';
import { engineWithLoop } from '../../../../main/testing/engine.ts';
import { fix, issue } from '../../../../main/testing/worker.ts';
import { act } from '../../../jobs/act.ts';
import { runLoop } from '../../../jobs/run.ts';
import { createJob } from '../../../runtime/job.ts';

const LOOP = { loop: 'issues' };

/** The real engine and looks, after a scripted run has opened one change. The code host is a stand-in. */
async function watched(loop = {}) {
  const app = await engineWithLoop({ schedule: '0 0 29 2 *', ...loop });
  app.world.issues = [issue(1)];
  app.world.work = () => fix();
  await app.run();

  const request = {
    project: '1',
    change: '7',
    reference: 'app!7',
    title: 'Fix',
    branch: 'loop/fix',
    target: 'main',
  };
  Object.assign(request, { state: 'open', origin: 'loopx', head: 'a', updatedAt: '2020-01-01T00:00:00Z' });
  const host = { app, request, reads: [], trouble: undefined };
  const reading = (name, value) => async () => {
    host.reads.push(name);
    return host.trouble ? fail(host.trouble, 'No luck.') : value;
  };
  const changes = {
    locate: reading('locate', request),
    change: reading('change', request),
    threads: reading('threads', []),
  };
  const jobOf = (worker) => ({
    ...createJob(worker.briefing, worker.host, worker.signal),
    capability: async () => changes,
  });
  app.world.jobs.act = (input, worker) => act(jobOf(worker), input);
  app.world.jobs.run = (input, worker) => runLoop(jobOf(worker), input);
  const check = async () => {
    const { run } = await app.api('change.check', LOOP);
    return run && app.api('run.wait', run);
  };
  return Object.assign(host, { check, cards: () => app.api('review.list', {}) });
}

test('a quiet change costs one reading a look, and leaves nothing in Activity or a channel', async () => {
  const { app, reads, check } = await watched();
  await check();
  expect(reads.splice(0)).toEqual(['locate', 'change', 'threads']);
  const before = [(await app.runs()).length, app.world.digests().length, app.notices.length];
  await app.pass(HOUR);
  expect(reads).toEqual(['change', 'change', 'change', 'change']);
  expect([(await app.runs()).length, app.world.digests().length, app.notices.length]).toEqual(before);
});

test.each([
  ['set to 0', { followUpMinutes: 0 }, () => {}],
  ['turned off', { followUp: false }, () => {}],
  ['paused', {}, ({ app }) => app.api('pause', LOOP)],
  ['offline', {}, ({ app }) => (app.online = false)],
  [
    'left with no open change',
    {},
    ({ request, check }) => Object.assign(request, { state: 'merged' }) && check(),
  ],
])('a loop that is %s does not look between its slots', async (_, settings, arrange) => {
  const host = await watched({ settings });
  await arrange(host);
  const before = host.app.jobs('act').length;
  await host.app.pass(HOUR);
  expect(host.app.jobs('act')).toHaveLength(before);
});

test('a conflict is told once, outlasts a restart and a check that is still going, and goes with its head', async () => {
  const { app, request, check, cards } = await watched();
  await check();
  request.hasConflicts = true;
  await app.pass(15 * MINUTE);
  await app.api('run.wait', (await app.runs())[1]);
  await app.restart();
  Object.assign(request, { hasConflicts: false, isMergeUnknown: true });
  await app.pass(HOUR);
  expect(await cards()).toMatchObject([{ kind: 'offer' }]);
  expect(await app.runs()).toHaveLength(2);
  expect(app.world.digests()).toHaveLength(2);
  expect(JSON.stringify(app.world.digests()[1])).toContain('It conflicts with main.');

  request.head = 'b';
  await check();
  expect(await cards()).toEqual([]);
  await expect(app.api('change.allow', { ...LOOP, change: 'loop/fix', offer: 'repair' })).rejects.toThrow(
    'not waiting',
  );
});

test('a card that was turned down does not come back, and the offer stays in the list', async () => {
  const { app, request, check, cards } = await watched();
  request.checks = 'failed';
  await check();
  await app.api('review.reject', (await cards())[0]);
  expect(await check()).toBeUndefined();
  expect((await app.api('change.list', LOOP)).changes).toMatchObject([{ offers: ['repair'] }]);
});

test('“could not look” is never “nothing new”, and it passes with the next good look', async () => {
  const host = await watched();
  const problem = async () => (await host.app.api('change.list', LOOP)).changes[0].problem;
  host.trouble = 'signed-out';
  await expect(host.check()).rejects.toThrow('No luck.');
  expect(await problem()).toMatchObject({ kind: 'signed-out' });
  host.trouble = undefined;
  await host.check();
  expect(await problem()).toBeUndefined();
});

test('a change that is no longer Loop X’s own is left alone', async () => {
  const { request, check, reads } = await watched();
  Object.assign(request, { origin: 'person', checks: 'failed' });
  await expect(check()).rejects.toThrow('no longer counts');
  expect(reads).not.toContain('threads');
});

test('a change that is opened again stops counting as closed, and a deleted one counts for nothing', async () => {
  const host = await watched();
  const { app, request } = host;
  request.state = 'closed';
  await host.check();
  expect(await app.api('change.list', LOOP)).toMatchObject({ closed: 1, mergeRate: 0 });
  request.state = 'open';
  await app.run('issues');
  expect(await app.api('change.list', LOOP)).toMatchObject({ open: 1, mergeRate: null });
  host.trouble = 'not-found';
  await host.check();
  expect(await app.api('change.list', LOOP)).toMatchObject({ mergeRate: null, changes: [{ state: 'gone' }] });
});

test('a worker can neither speak for another loop’s change nor allow itself anything', async () => {
  const { app } = await watched();
  const [{ id }] = (await app.api('change.list', LOOP)).changes;
  const sighting = {
    state: 'open',
    rounds: 0,
    roundsAllowed: 99,
    repairAllowed: { kind: 'conflict', head: 'a' },
  };
  app.world.jobs.act = async (_, { host }) => (await host('followUp.note', { id, sighting })) ?? [];
  await app.addLoop({ id: 'other' });
  await expect(app.api('change.check', { loop: 'other' })).rejects.toThrow('did not open');
  await app.api('change.check', LOOP);
  const [{ roundsAllowed, repairAllowed }] = (await app.api('change.list', LOOP)).changes;
  expect([roundsAllowed, repairAllowed]).toEqual([3, undefined]);
});

test('an address is never taken for an errand, and a follow-up that is retried stays one', async () => {
  const { app, request, check } = await watched();
  request.checks = 'failed';
  const followUp = await check();
  const jobs = [];
  app.world.jobs.run = ({ only, errand }) => {
    jobs.push({ only, errand });
    return { problems: [], deferred: 0 };
  };
  await app.run('issues', { url: 'follow-up' });
  await app.api('run.wait', await app.api('run.retry', { id: followUp.id }));
  expect(jobs).toEqual([{ only: 'follow-up' }, { errand: 'follow-up' }]);
});
