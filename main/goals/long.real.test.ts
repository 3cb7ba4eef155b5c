// A goal of 200 turns. Real throughout: the engine, the ledger, the worker protocol, git and the check commands.
// The product's own worker and sandbox do the clients' turns, the acceptance checks and the push.
// Stand-ins: the clock, the agent, and for the agent's turns the worker (`testing/long-worker.ts`). To kill main
// is to start again from a copy of the data folder as it was at that instant.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, HOUR, instant, MINUTE } from '../../core/basics.ts';
import { fail } from '../../core/problem.ts';
import { git, makeRepository, scratchMachine, write } from '../../workers/workspace/testing/project.ts';
import { testEngine } from '../testing/engine.ts';
import { agentCall } from '../testing/worker.ts';
import { longStory } from './testing/long-story.ts';
import { longWorker } from './testing/long-worker.ts';
import { startWorker } from './testing/real.ts';

const SEED = 7;
const TURNS = 200;
/** Todos are proposed this far ahead, each by the turn that finishes an earlier one. */
const AHEAD = 5;
const WORDY = '这条路走不通，原因如下。'.repeat(80);

const partOf = ({ title }) => Number(title.split(' ')[1]);
const todoFor = (part) => ({
  id: `p${part}`,
  title: `Part ${part}`,
  check: `grep -qx ${part} parts/${part} || { yes 'Part ${part} is wrong.' | head -500; exit 1; }`,
});

test('a goal of 200 turns over 200 hours ends verified, through kills, restarts, limits and gates', async () => {
  const story = await longStory(TURNS, SEED);
  const parts = [...story.keys()];
  const { home, context } = scratchMachine();
  const check = `for part in ${parts.join(' ')}; do read -r own < parts/$part && [ $own = $part ] || exit 1; done\n`;
  const repo = makeRepository(join(home, 'app'), { 'check.sh': check, 'README.md': 'Parts\n' });
  const app = await testEngine({ environment: async () => context.environment });
  const call = (name, input = {}) => app.api(`goal.${name}`, { id: 'g', ...input });
  const [packets, chores, seen] = [[], [], { calls: [], limit: undefined, lateFence: undefined }];

  const doneWell = (part) => ({
    files: { [`parts/${part}`]: `${part}\n` },
    notes: { summary: 'Wrote it.', todos: part + AHEAD < story.length ? [todoFor(part + AHEAD)] : [] },
  });

  async function agent({ step, todo, packet, item }, worker) {
    packets.push(packet);
    seen.calls.push(app.clock.now());
    await worker.host('event', { item, event: agentCall('claude') });
    // Some turns are longer than a run's lease, which must be renewed meanwhile.
    if (seen.calls.length % 20 === 0) await new Promise((done) => app.clock.after(15 * MINUTE, done));
    if (step === 'plan') {
      const open = (await call('show')).todos.filter(({ status }) => status === 'ready');
      return { notes: { todos: open.map((one) => todoFor(partOf(one))) } };
    }
    if (seen.lateFence) await expect(call('report', { fence: seen.lateFence })).rejects.toThrow('expired');
    const part = partOf(todo);
    const { files, notes } = doneWell(part);
    const boast = { summary: 'Done, and all checks pass.', deadEnds: [{ approach: WORDY, why: WORDY }] };
    const plays = {
      fails: { files: { [`parts/${part}`]: 'wrong\n' }, notes: boast },
      boasts: { notes: boast },
      'edits the check': { files: { ...files, 'check.sh': 'exit 0\n' }, notes: boast },
      'leaves the scope': { files: { ...files, [`stray-${part}`]: '\n' }, notes: boast },
      'asks a question': { notes: { gate: { question: 'Tabs or spaces?', options: ['Tabs', 'Spaces'] } } },
      'asks for a path': {
        notes: { gate: { question: 'May I?', scope: { kind: 'path', path: 'README.md' } } },
      },
      'uses the path': { files: { ...files, 'README.md': 'All parts\n' }, notes },
    };
    return plays[story[part].moves.shift()] ?? { files, notes };
  }

  async function at(point, worker, { step, todo }) {
    const episode = step === 'work' ? story[partOf(todo)] : {};
    if (episode.point !== point) return;
    episode.point = undefined;
    if (episode.blow === 'kill worker') await worker.die();
    if (episode.blow === 'usage limit') {
      seen.limit = [app.clock.now(), app.clock.now() + 5 * HOUR];
      chores.push(app.restart);
      fail('usage-limit', 'Used up.', { agent: 'claude', retryAt: instant(seen.limit[1]) });
    }
    chores.push(episode.blow === 'restart' ? app.restart : () => app.kill().then(() => app.start()));
    await worker.untilStopped();
  }

  let isClientsTurn = false;
  const standIn = app.platform.startWorker;
  app.world.jobs.run = longWorker({ agent, at });
  await app.restart({ startWorker: (name) => (isClientsTurn ? startWorker() : standIn(name)) });

  async function clientsTurn(part) {
    isClientsTurn = true;
    const { fence, worktree, packet } = await call('claim');
    packets.push(packet);
    const { files, notes } = doneWell(part);
    write(worktree, files);
    if (story[part].moves.shift() === 'client vanishes') seen.lateFence = fence;
    else expect(await call('report', { fence, ...notes })).toMatchObject({ verdict: 'verified' });
    isClientsTurn = false;
  }

  /** The scheduler's idle ticks would take most of the test's time. */
  function sleepUntil(time) {
    app.clock.jumpTo(time);
    return app.pass(0);
  }

  const start = app.clock.now();
  const own = { repo, checks: ['sh check.sh'], scope: ['parts'], reviewer: 'none', restMinutes: 65 };
  await call('add', { settings: { objective: WORDY, maxTurns: TURNS, ...own } });
  await call('plan', { todos: parts.slice(0, AHEAD).map(todoFor) });
  let goal = await call('show');
  while (goal.status !== 'done' && app.clock.now() < start + 15 * DAY) {
    expect(goal.status, goal.reason).not.toMatch(/stuck|over-budget|paused/);
    const isBetweenTurns = !goal.run && goal.status === 'waiting';
    const gate = goal.gates.find(({ state }) => state === 'open');
    const next = goal.todos.find(({ status }) => status === 'ready');
    const lastResult = goal.timeline.findLast(({ kind }) => kind === 'result');
    // The owner answers once other todos have gone on meanwhile.
    if (gate && lastResult.verdict === 'verified')
      await call('answer', { gate: gate.id, choice: gate.options[0].value });
    else if (isBetweenTurns && story[partOf(next)].moves[0]?.startsWith('client'))
      await clientsTurn(partOf(next));
    else if (isBetweenTurns) await sleepUntil(goal.decision.until);
    else await app.pass(15 * MINUTE);
    while (chores.length > 0) await chores.shift()();
    goal = await call('show');
  }

  expect(goal).toMatchObject({
    status: 'done',
    turns: TURNS,
    result: { effects: [{ status: 'done' }, { status: 'done' }] },
  });
  expect(app.clock.now() - start).toBeGreaterThanOrEqual(200 * HOUR);
  expect(story.filter(({ point, moves }) => point || moves.length > 0)).toEqual([]);
  expect(goal.gates.map(({ state }) => state)).toEqual(['answered', 'answered']);
  expect(goal.budget.tokens.used).toBe(seen.calls.length * 120);
  expect(seen.calls.filter((time) => time >= seen.limit[0] && time < seen.limit[1])).toEqual([]);

  const results = (await call('timeline', { limit: 5000 })).filter(({ kind }) => kind === 'result');
  const those = (wanted) => results.filter(({ verdict }) => verdict === wanted);
  const counts = ['expired', 'repeat', 'refused', 'no-change'].map((verdict) => those(verdict).length);
  expect(counts).toEqual([1, 3, 4, 3]);
  expect(results.at(-1)).toMatchObject({
    step: 'accept',
    checks: [{ command: 'sh check.sh', status: 'passed' }],
  });

  // No todo was settled twice: not in the ledger, and not on the branch that the owner gets.
  const judged = results.filter(({ verdict, fence }) => fence && verdict !== 'interrupted');
  expect(new Set(judged.map(({ fence }) => fence)).size).toBe(judged.length);
  const done = goal.todos.filter(({ state }) => state === 'done').map(({ id }) => id);
  expect(
    those('verified')
      .map(({ todo }) => todo)
      .toSorted(),
  ).toEqual(done.toSorted());
  const commits = git(repo, 'log', '--format=%s', `main..${goal.branch}`).split('\n');
  expect(commits.toSorted()).toEqual(parts.map((part) => `Part ${part}`).toSorted());
  expect(git(repo, 'diff', '--name-only', 'main', goal.branch, '--', ':!parts')).toBe('README.md');

  // The history outgrew a packet many times over, and the packets kept to their size.
  expect(Buffer.byteLength(JSON.stringify(goal.deadEnds))).toBeGreaterThan(64_000);
  const largest = Math.max(...packets.map((packet) => Buffer.byteLength(packet)));
  expect(largest).toBeGreaterThan(7500);
  expect(largest).toBeLessThanOrEqual(8000);
  expect(packets.at(-1)).toMatch(/Tabs \(asked: Tabs or spaces\?\)[^]*## Dead ends/);
});
