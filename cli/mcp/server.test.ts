import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { goalClientCalls } from '../../core/api/goals.ts';
import { apiCalls } from '../../core/api/index.ts';
import { MINUTE } from '../../core/basics.ts';
import { runCommand } from '../run.ts';
import { goalBehindSocket } from '../testing/goal.ts';
import { clientApi } from './api.ts';
import { PATIENCE } from './patience.ts';

/** The SDK's client, on the pipes of `loopx mcp`. */
async function attach(env) {
  const terminal = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough(), env };
  const startApp = () => expect.unreachable('The server tried to start the app.');
  const exited = runCommand(['mcp'], { startApp, terminal });
  const client = new Client({ name: 'editor', version: '1' });
  // The framing is the same in both directions.
  await client.connect(new StdioServerTransport(terminal.stdout, terminal.stdin));
  function leave() {
    terminal.stdin.end();
    return exited;
  }
  onTestFinished(leave);
  async function use(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: { goal: 'g', ...input } });
    return isError ? `Error: ${content[0].text}` : content[0].text;
  }
  return { client, use, leave };
}

/** Lets a call's time run out once the app is at work on it. */
async function outlasting(call, hasStarted) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    const answer = call();
    while (!hasStarted()) await new Promise(setImmediate);
    await vi.advanceTimersByTimeAsync(PATIENCE);
    return await answer;
  } finally {
    vi.useRealTimers();
  }
}

test('no tool answers a gate or approves anything, and no other call leaves the server', async () => {
  const { env, call, reached } = await goalBehindSocket();
  const { client, use } = await attach(env);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'list_goals',
    'show_goal',
    'should_run',
    'claim',
    'renew',
    'report',
    'verdict',
    'propose_todos',
    'record_dead_end',
    'raise_gate',
  ]);
  expect(reached).toEqual([]);

  const asking = { todo: 'objective', question: 'May I?', scope: { kind: 'path', path: 'check.sh' } };
  expect(await use('raise_gate', asking)).toMatch(/^g1 \(open\)/);
  for (const name of ['answer', 'goal.answer', 'review.approve'])
    expect(await use(name, { gate: 'g1', choice: 'always' })).toMatch(/^Error: .*not found/);
  expect(await use('raise_gate', { ...asking, answer: 'always' })).toMatch(/^Error: .*answer/s);
  expect(await use('propose_todos', { todos: [], checks: ['true'] })).toMatch(/^Error: .*checks/s);
  expect(await use('claim')).toBe('Error: Waiting for your answer: May I?');
  expect(await use('show_goal')).not.toContain('loopx goal answer');
  expect(await call('show')).toMatchObject({ gates: [{ state: 'open' }], settings: { checks: ['accept'] } });

  const dispatch = vi.fn();
  const others = Object.keys(apiCalls).filter((name) => !(name in goalClientCalls));
  expect(others).toEqual(expect.arrayContaining(['goal.answer', 'goal.update', 'review.approve']));
  for (const name of others) await expect(clientApi(dispatch)(name, {})).rejects.toThrow('Only the owner');
  expect(dispatch).not.toHaveBeenCalled();
});

test('each answer says what to do next, from a failed report to a forced plan and the end', async () => {
  const { env, app, script, call } = await goalBehindSocket({ setup: 'npm ci' });
  const { client, use } = await attach(env);
  expect((await client.callTool({ name: 'list_goals', arguments: {} })).content[0].text).toMatch(
    /g +waiting/,
  );
  expect(await use('should_run')).toBe('run: “Ship it” is next.\nNext: claim.');
  expect(await use('claim')).toMatch(/Fence: 1\n.*Worktree: \/lent\/1\n.*npm ci\n\n# Goal g: turn 1/s);
  expect(await use('verdict', { fence: 1 })).toMatch(/^Error: Nothing has been reported/);
  await use('record_dead_end', { approach: 'Polling', why: 'It is rate limited' });
  script.verify = () => ({ passes: false });
  expect(await use('report', { fence: 1, summary: 'All done.' })).toMatch(
    /checks-failed.*The check printed\n {2}1 failed.*not done.*Next: should_run/s,
  );

  expect(await use('claim')).toContain('Polling Failed: It is rate limited');
  await app.pass(20 * MINUTE);
  expect(await use('renew', { fence: 2 })).toContain('09:50');
  await app.pass(31 * MINUTE);
  expect(await use('report', { fence: 2 })).toMatch(/^Error: Lease 2 has expired/);
  expect(await use('verdict', { fence: 2 })).toContain('objective: expired');

  expect(await use('should_run')).toMatch(/Next: propose_todos.*Propose a plan/s);
  expect(await use('propose_todos', { todos: [{ id: 'a', title: 'A', check: 'a' }] })).toMatch(/a +ready/);
  script.verify = () => undefined;
  await use('claim');
  expect(await use('report', { fence: 3 })).toMatch(/^a: verified.*\nobjective: verified.*goal is done/s);
  expect(await use('should_run')).toMatch(/^done: .*\nNext: claim nothing/);
  expect((await call('timeline')).map(({ text }) => text)).toContain('editor claimed “A”.');
});

test('a slow claim or verification is answered in time, and asking again takes nothing twice', async () => {
  const { env, app, script, call } = await goalBehindSocket();
  const { use } = await attach(env);
  const [cloning, checking] = [Promise.withResolvers(), Promise.withResolvers()];
  const lend = app.world.jobs['goal.lend'];
  app.world.jobs['goal.lend'] = (...job) => cloning.promise.then(() => lend(...job));
  script.verify = () => checking.promise;

  const isCloning = () => app.jobs('goal.lend').length > 0;
  expect(await outlasting(() => use('claim'), isCloning)).toContain('Call this tool again');
  cloning.resolve();
  expect(await use('claim')).toContain('Fence: 1');

  const isChecking = () => script.steps.length > 0;
  expect(await outlasting(() => use('report', { fence: 1 }), isChecking)).toContain('call verdict');
  const verdict = use('verdict', { fence: 1 });
  checking.resolve();
  expect(await verdict).toContain('objective: verified');
  expect(await call('show')).toMatchObject({ status: 'done', turns: 1 });
});

test('it outlives a restart of the app, and leaves with its client even in the middle of a call', async () => {
  const { env, script, reopen } = await goalBehindSocket();
  const { use, leave } = await attach(env);
  await use('claim');
  await reopen();
  script.verify = (_, worker) => worker.untilStopped();
  void use('report', { fence: 1 }).catch(() => undefined);
  await vi.waitUntil(() => script.steps.length > 0, { timeout: 20_000 });
  expect(await leave()).toBe(0);
});
