import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DAY, instant, MINUTE } from '../../core/basics.ts';
import { draft } from '../../core/goals/testing/goal.ts';
import { scriptedGoal } from './testing/scripted.ts';

const open = ({ todos }) => todos.filter(({ state }) => state === 'open').map(({ id }) => id);

test('a todo that is proposed again is the same todo, also when a gate has kept it through a new plan', async () => {
  const { call } = await scriptedGoal({ native: true });
  const gated = draft('sync', { needs: [{ kind: 'host', host: 'example.com' }] });
  await call('plan', { todos: [gated, draft('docs')] });
  expect(open(await call('plan', { todos: [draft('docs')] }))).toEqual(['sync', 'docs', 'objective']);
  const todos = [{ ...gated, id: 'again' }, draft('ui', { after: ['again'] })];
  expect((await call('plan', { todos, replace: true })).todos).toMatchObject([
    { id: 'sync', status: 'gated' },
    { id: 'ui', after: ['sync'] },
    { id: 'objective' },
    { id: 'docs', state: 'dropped' },
  ]);
});

test('a top todo that waits stays through a plan that other failures force, but not through the owner’s', async () => {
  const { app, script, call } = await scriptedGoal();
  const waitsFor = { kind: 'time', at: instant(app.clock.now() + DAY) };
  await call('plan', { todos: [draft('release', { priority: 1, waitsFor }), draft('docs')] });
  script.work = ({ todo }) => ({ passes: todo.id !== 'docs' });
  script.plan = () => ({ todos: [draft('guide')] });
  await app.pass(10 * MINUTE);
  expect(await call('show')).toMatchObject({ turns: 4, top: { id: 'release', status: 'waiting' } });

  await call('redirect', { text: 'No release after all' });
  await app.pass(10 * MINUTE);
  expect((await call('show')).todos).toContainEqual(
    expect.objectContaining({ id: 'release', state: 'dropped' }),
  );
});

test('a goal with more todos than a draft can come after is still shown', async () => {
  const { call } = await scriptedGoal({ native: true });
  const todos = Array.from({ length: 60 }, (_, index) => draft(`t${index}`));
  expect((await call('plan', { todos })).todos.at(-1).after).toHaveLength(60);
});

test('adding a todo to a runner’s goal drops none, even after two failed turns', async () => {
  const { script, call } = await scriptedGoal({ runner: 'work' });
  await call('plan', { todos: [draft('a')] });
  script.work = () => ({ passes: false });
  await call('turn');
  await call('turn');
  expect(open(await call('plan', { todos: [draft('b')] }))).toEqual(['a', 'b', 'objective']);
});

test('renewing a lease cannot outrun the hours of a day, and the work is still taken', async () => {
  const { app, call } = await scriptedGoal({ native: true, hoursADay: 0.5 });
  const { fence } = await call('claim');
  await app.pass(20 * MINUTE);
  await call('renew', { fence });
  await app.pass(20 * MINUTE);
  await expect(call('renew', { fence })).rejects.toThrow('its hours for today');
  expect(await call('report', { fence })).toMatchObject({ verdict: 'verified' });
});

test('a gate on a finished todo is not said to be open', async () => {
  const { call } = await scriptedGoal({ native: true });
  await call('plan', { todos: [draft('a'), draft('b')] });
  await call('report', await call('claim'));
  expect(await call('raiseGate', { todo: 'a', question: 'Which?' })).toMatchObject({ state: 'withdrawn' });
});

test('the folder for worktrees is there from the start, and of the expired ones only the newest is kept', async () => {
  const { app, call } = await scriptedGoal({ native: true, parallel: 3 });
  const lent = () => readdirSync(app.path('goals', 'g'));
  expect(lent()).toEqual([]);
  async function claim() {
    const { fence } = await call('claim');
    mkdirSync(app.path('goals', 'g', `lease-${fence}`));
  }
  const todos = [draft('a'), draft('b')];
  await call('plan', { todos });
  await claim();
  await claim();
  await app.pass(31 * MINUTE);
  await call('plan', { todos });
  await claim();
  await claim();
  expect(lent()).toEqual(['lease-2', 'lease-3', 'lease-4']);
});
