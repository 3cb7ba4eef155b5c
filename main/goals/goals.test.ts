import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOUR, instant, MINUTE } from '../../core/basics.ts';
import { draft } from '../../core/goals/testing/goal.ts';
import { fail } from '../../core/problem.ts';
import { scratchFolder, testEngine, TOKEN } from '../testing/engine.ts';
import { agentCall } from '../testing/worker.ts';
import { scriptedGoal } from './testing/scripted.ts';

test('turns follow each other, and a gate stops only its own todo, which stays on top', async () => {
  const { app, script, call, taken } = await scriptedGoal({ notify: ['chat'] });
  const needs = [{ kind: 'host', host: 'api.example.com' }];
  script.plan = () => ({
    todos: [draft('docs'), draft('sync', { priority: 1, needs }), draft('ui', { after: ['sync'] })],
  });
  await app.pass(10 * MINUTE);
  expect(taken()).toEqual(['plan objective', 'work docs']);
  expect(await call('show')).toMatchObject({
    status: 'asking',
    turns: 2,
    top: { id: 'sync', status: 'gated' },
  });
  expect(app.world.digests()).toMatchObject([{ summary: expect.stringContaining('Reach api.example.com') }]);

  const [card] = await app.api('review.list', {});
  await app.api('review.approve', card);
  await expect(call('answer', { gate: 'g1', choice: 'always' })).rejects.toThrow('no longer open');
  await app.pass(10 * MINUTE);
  expect(taken().slice(2)).toEqual(['work sync', 'work ui', 'accept objective']);
  expect(script.steps.map(({ reach }) => reach.hosts.length)).toEqual([0, 0, 1, 0, 0]);

  const goal = await call('show');
  expect(goal).toMatchObject({
    status: 'done',
    turns: 4,
    result: { effects: [{ status: 'done' }, { status: 'done' }] },
  });
  expect(app.world.written.find(({ effect }) => effect.kind === 'branch.push').effect.commit).toBe(goal.head);
  expect(readFileSync(goal.progressPath, 'utf8')).toMatch(/acceptance checks passed[^]*\[x\] sync/);
  const { run, item } = goal.timeline.find(({ todo, verdict }) => todo === 'ui' && verdict === 'verified');
  expect(
    (await app.api('run.show', { id: run })).items.find(({ key }) => key === item).evidence.checks,
  ).toMatchObject([{ command: 'check ui' }]);
});

test('two turns without progress force a plan, and a third asks the owner', async () => {
  const { app, script, call, taken } = await scriptedGoal();
  script.work = () => ({ passes: false, name: 'same' });
  await app.pass(HOUR);
  expect(taken().map((step) => step.split(' ')[0])).toEqual(['plan', 'work', 'work', 'plan', 'work']);
  const goal = await call('show');
  expect(goal).toMatchObject({ status: 'stuck', turns: 5, progress: { done: 0 }, deadEnds: [{ fence: 2 }] });
  expect(goal.timeline.filter(({ verdict }) => verdict === 'repeat')).toHaveLength(2);
  expect(script.steps[3].packet).toContain('same failed');

  script.work = () => ({});
  await call('redirect', { text: 'Use the queue' });
  await app.pass(HOUR);
  expect(script.steps.at(-1).packet).toContain('Use the queue');
  expect([(await call('show')).status, await app.api('review.list', {})]).toEqual(['done', []]);
});

test('a kill or a usage limit after the work costs no second turn, and a kill during it costs one', async () => {
  const { app, script, call } = await scriptedGoal();
  const mishaps = [
    (worker) => worker.die(),
    () => fail('usage-limit', 'Used up.', { retryAt: instant(app.clock.now() + HOUR) }),
  ];
  let attempts = 0;
  script.work = (_, worker) => (++attempts === 1 ? worker.die() : {});
  script.verify = (_, worker) => mishaps.shift()?.(worker);
  await app.pass(30 * MINUTE);
  expect(await call('show')).toMatchObject({
    status: 'waiting',
    reason: expect.stringContaining('usage limit'),
  });
  await app.kill();
  await app.start();
  await app.pass(HOUR);
  expect([attempts, await call('show')]).toMatchObject([2, { status: 'done', turns: 3 }]);
  expect(app.world.writtenKinds()).toEqual(['branch.push', 'change.open']);
});

test('each part of the budget stops it, and only the owner gives more', async () => {
  const { app, script, call } = await scriptedGoal({
    runner: 'work',
    maxTurns: 2,
    maxTokens: 300,
    hoursADay: 1,
  });
  await call('plan', { todos: ['a', 'b', 'c', 'd'].map((id) => draft(id)) });
  script.work = async ({ item }, { host }) => {
    await host('event', { item, event: agentCall('claude') });
    await new Promise((done) => app.clock.after(40 * MINUTE, done));
    return {};
  };
  await app.pass(3 * HOUR);
  expect(await call('turn')).toMatchObject({ status: 'over-budget', turns: 2, results: [] });
  await call('answer', { gate: 'g1', choice: 'once' });
  expect(await call('show')).toMatchObject({
    status: 'over-budget',
    reason: 'It has used its hours for today.',
  });
  await app.pass(24 * HOUR);
  expect(await call('show')).toMatchObject({
    turns: 3,
    budget: { tokens: { used: 360 } },
    gates: [{ state: 'open', scope: { turns: 1, tokens: 150 } }, { state: 'answered' }],
  });
});

test('a client’s late report is refused, and two clients never hold one todo', async () => {
  const { app, call } = await scriptedGoal({ native: true });
  const [first, second] = await Promise.allSettled([call('claim'), call('claim')]);
  expect([first.value.fence, second.reason.problem.kind]).toEqual([1, 'conflict']);
  await app.pass(31 * MINUTE);
  const { fence } = await call('claim');
  await expect(call('report', { fence: 1 })).rejects.toThrow('Lease 1 has expired');
  expect(await call('report', { fence })).toMatchObject({
    status: 'done',
    turns: 2,
    results: [{ verdict: 'verified' }],
  });
  await expect(call('report', { fence })).rejects.toThrow('nothing is taken');
});

test('an effect gate lets verified work out early, and a wait for its merge costs no turn', async () => {
  const { app, script, call } = await scriptedGoal({ writes: 'ask' });
  const gate = { question: 'Open it now?', scope: { kind: 'effect', effect: 'change.open' } };
  script.plan = () => ({
    todos: [draft('api'), draft('use', { after: ['api'], waitsFor: { kind: 'merge', change: '' } })],
  });
  script.work = () => ({ notes: { gate } });
  script.isMet = () => false;
  await app.pass(HOUR);
  expect((await call('timeline')).filter(({ step }) => step === 'look')).toEqual([]);
  expect(script.steps.filter(({ step }) => step === 'look')).toHaveLength(4);
  await call('answer', { gate: 'g1', choice: 'once' });
  await app.pass(MINUTE);
  expect(app.world.writtenKinds()).toEqual([]);
  await app.api('review.approve', (await app.api('review.list', {}))[0]);
  expect(app.world.writtenKinds()).toEqual(['branch.push', 'change.open']);
  expect(await call('show')).toMatchObject({
    turns: 2,
    decision: { waitsFor: 'merge' },
    gates: [{ inForce: false }],
  });
});

test('a turn joins the one under way; pause, a failed run and cancel each hold the next', async () => {
  const { app, script, call, taken } = await scriptedGoal({ runner: 'work' });
  script.work = () => ({ passes: false });
  const [one, other] = await Promise.all([call('turn'), call('turn')]);
  expect([one.turns, other.turn.id, other.turn.agent]).toEqual([1, one.turn.id, undefined]);
  await app.api('pause', {});
  await app.pass(HOUR);
  await expect(call('claim')).rejects.toThrow('Paused');
  await call('pause');
  await app.api('resume', {});
  await app.pass(HOUR);
  expect(taken()).toHaveLength(1);

  script.work = () => fail('project', 'Set-up failed.');
  await call('resume');
  await app.pass(HOUR);
  expect([taken().length, await call('show')]).toMatchObject([
    2,
    { status: 'stuck', reason: 'Set-up failed.', turns: 1 },
  ]);

  script.work = (_, worker) => worker.untilStopped();
  await call('answer', { gate: 'g1', choice: 'retry' });
  expect(await call('show')).toMatchObject({ status: 'running' });
  expect(await call('cancel')).toMatchObject({ status: 'cancelled' });
  await call('remove');
  expect([await app.api('goal.list', {}), app.world.written]).toEqual([[], []]);
});

test('a goal that waits for one agent’s limit goes on with another, and keeps its account from removal', async () => {
  const { app, script, call } = await scriptedGoal();
  script.plan = () => fail('usage-limit', 'Used up.', { retryAt: instant(app.clock.now() + 24 * HOUR) });
  expect(await call('turn')).toMatchObject({ status: 'waiting', turns: 0 });
  await expect(app.api('account.remove', { id: 'code' })).rejects.toThrow('goal-g');
  script.plan = () => ({});
  await call('update', { settings: { agent: 'codex' } });
  await app.pass(5 * MINUTE);
  expect(await call('show')).toMatchObject({ status: 'done', turns: 2 });
});

test('revoking a host cuts off the turn that has it, and the next goes without', async () => {
  const { app, script, call } = await scriptedGoal({ runner: 'work' });
  await call('raiseGate', { question: 'May I?', scope: { kind: 'host', host: 'example.com' } });
  await call('answer', { gate: 'g1', choice: 'always' });
  script.work = ({ reach }, worker) => (reach.hosts.length > 0 ? worker.untilStopped() : {});
  await app.pass(2 * MINUTE);
  await call('revoke', { gate: 'g1' });
  await app.pass(2 * MINUTE);
  expect(await call('show')).toMatchObject({ status: 'done', turns: 2 });
});

test('a change that holds a stored secret is refused, and the secret is kept nowhere', async () => {
  const { script, call } = await scriptedGoal({ runner: 'work' });
  script.work = () => ({ name: TOKEN, notes: { summary: TOKEN } });
  const result = await call('turn');
  expect(result.results).toMatchObject([{ verdict: 'refused' }]);
  expect(JSON.stringify([result, await call('show'), await call('packet')])).not.toContain(TOKEN);
});

test.each([
  [{ repo: '/no/such/folder' }, 'does not exist'],
  [{ repo: '/' }, 'holds Loop X’s own data'],
  [{ repo: '' }, 'Give either a folder'],
  [{ checks: [] }, 'at least 1'],
  [{ scope: ['../other'] }, 'inside the project'],
  [{ runner: 'work', native: true }, 'takes its own turns'],
  [{ notify: ['nobody'] }, 'no account named'],
])('a goal with %j is refused', async (wrong, message) => {
  const app = await testEngine();
  const settings = { objective: 'Ship it', repo: scratchFolder(), checks: ['true'], ...wrong };
  await expect(app.api('goal.add', { id: 'g', settings })).rejects.toThrow(message);
  expect(await app.api('goal.list', {})).toEqual([]);
});

test('todos side by side are each named in their own decision and result', async () => {
  const { call } = await scriptedGoal({ runner: 'work', parallel: 2 });
  await call('plan', { todos: ['Left', 'Right'].map((title) => ({ id: title, title, check: 'true' })) });
  await call('turn');
  const { text } = await call('progress');
  for (const title of ['Left', 'Right']) {
    expect(text).toContain(`“${title}” is next.`);
    expect(text).toContain(`${title}: Its checks passed.`);
  }
});

test('a runner, which cannot plan, is told to change course after two failures, and stopped after three', async () => {
  const { script, call } = await scriptedGoal({ runner: 'work' });
  script.work = () => ({ passes: false });
  for (let turn = 0; turn < 3; turn++) await call('turn');
  expect(script.steps.map(({ packet }) => packet.includes('different approach'))).toEqual([
    false,
    false,
    true,
  ]);
  expect(await call('show')).toMatchObject({ status: 'stuck' });
});
