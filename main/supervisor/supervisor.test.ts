import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOUR, MINUTE } from '../../core/basics.ts';
import { openLedger } from '../ledger/index.ts';
import { engineWithLoop, settle } from '../testing/engine.ts';
import { answer, fix, issue } from '../testing/worker.ts';
import { isStillOurs } from './process-groups.ts';
import { fromPs, runningProcesses } from './process-table.ts';

const answerTo = (call) =>
  call.then(
    () => 'allowed',
    (error) => error.problem.kind,
  );
const members = async (group) => (await runningProcesses()).filter((one) => one.group === group);
const untilGone = (group) =>
  vi.waitFor(async () => expect(await members(group)).toEqual([]), { timeout: 10_000 });

/** A process group whose two members ignore SIGTERM. Its leader ends when its input does. */
async function stubbornGroup() {
  const leader = spawn('sh', ['-c', 'trap "" TERM; sleep 120 & echo ready; read line'], { detached: true });
  onTestFinished(async () => {
    if ((await members(leader.pid)).length > 0) process.kill(-Number(leader.pid), 'SIGKILL');
  });
  await once(leader.stdout, 'data');
  return leader;
}

test('a run may read its own accounts, and may neither write nor reach its channels', async () => {
  const app = await engineWithLoop();
  let answers;
  app.world.discover = async ({ host }) => {
    answers = await Promise.all(
      [
        host('secret', { account: 'code' }),
        host('secret', { account: 'chat' }),
        host('effect.start', { key: 'any' }),
        host('item.finish', { item: issue(1), report: answer() }),
      ].map(answerTo),
    );
  };
  await app.run();
  expect(answers).toEqual(['allowed', 'refused', 'refused', 'refused']);
  expect(app.jobs('run')[0].briefing.grant).toMatchObject({ accounts: [{ id: 'code' }], effects: [] });
});

test('an effect job may start only its own next effect, once', async () => {
  const app = await engineWithLoop({ notify: [] });
  app.world.issues = [issue(1)];
  app.world.work = () => fix();
  const answers = [];
  app.world.jobs['effects.perform'] = async ({ effects: [push, change] }, { host }) => {
    for (const [name, input] of [
      ['effect.start', change],
      ['effect.settle', { key: push.key, outcome: { result: {} } }],
      ['agent.setup', { name: 'claude' }],
      ['effect.start', push],
      ['effect.start', push],
    ]) {
      answers.push(await answerTo(host(name, input)));
    }
    return {};
  };
  await app.run();
  expect(answers).toEqual(['refused', 'refused', 'refused', 'allowed', 'refused']);
  expect(app.jobs('effects.perform')[0].briefing.grant.effects).toEqual(['branch.push', 'change.open']);
  expect(app.jobs('effect.lookUp')[0].briefing.grant.effects).toEqual([]);
});

test('agent.list waits only for the first look', async () => {
  const app = await engineWithLoop();
  await Promise.all([app.api('agent.list', {}), app.api('agent.list', {})]);
  expect(app.jobs('agent.probe')).toHaveLength(2);
  app.world.jobs['agent.probe'] = (_input, worker) => worker.untilStopped();
  await app.pass(20 * MINUTE);
  expect((await app.api('agent.list', {})).filter(({ installed }) => installed)).toHaveLength(2);
  await settle();
  expect(app.jobs('agent.probe')).toHaveLength(4);
});

test('M5: a dead worker’s process group is killed', async () => {
  const app = await engineWithLoop();
  const { pid } = await stubbornGroup();
  app.world.jobs['account.test'] = async (_input, worker) =>
    worker.die(await worker.host('process.started', { pid }));
  expect((await app.api('account.test', { id: 'code' })).ok).toBe(false);
  await untilGone(pid);
});

test.each(['its leader alive', 'only a grandchild left'])(
  'M5: start-up sweeps a recorded group with %s, and spares a reused pid',
  async (state) => {
    const app = await engineWithLoop();
    await app.stop();
    const [ours, other] = [await stubbornGroup(), await stubbornGroup()];
    const ledger = openLedger(app.path());
    ledger.processes.put((await runningProcesses(ours.pid))[0]);
    ledger.processes.put({ pid: other.pid, startedAt: Date.now() - HOUR });
    ledger.close();
    if (state !== 'its leader alive') await once(ours.stdin.end() && ours, 'exit');
    expect(await members(ours.pid)).not.toEqual([]);

    await app.start();
    await untilGone(ours.pid);
    expect(await members(other.pid)).toHaveLength(2);
  },
);

test('a leaderless group from before the last boot, or from long after, is not ours', () => {
  const group = { pid: 500, startedAt: 10 * HOUR };
  const member = (startedAt) => [{ pid: 501, group: 500, startedAt }];
  expect(isStillOurs(group, member(11 * HOUR), 0)).toBe(true);
  expect(isStillOurs(group, member(11 * HOUR), 10.5 * HOUR)).toBe(false);
  expect(isStillOurs(group, member(40 * HOUR), 0)).toBe(false);
});

test('ps, which a Mac uses, gives the same group and start time', async () => {
  const { pid } = await stubbornGroup();
  const [record] = await runningProcesses(pid);
  expect(await fromPs(pid)).toMatchObject([{ pid, group: pid }]);
  expect(isStillOurs(record, await fromPs(), Infinity)).toBe(true);
});
