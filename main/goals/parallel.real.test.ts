import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { git } from '../../workers/workspace/testing/project.ts';
import { realGoal } from './testing/real.ts';

async function hostThat(answers) {
  const server = createServer(answers);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `localhost:${server.address().port}`;
}

test('runners work at the same time, each with its own hosts, and join on the combined result', async () => {
  const waiting = [];
  const meeting = await hostThat((_request, response) => {
    if (waiting.push(response) % 3 === 0) for (const one of waiting.splice(0)) one.end('met\n');
  });
  const visitors = [];
  const granted = await hostThat(({ url }, response) => {
    visitors.push(url);
    response.end();
  });
  // Between the two meetings, all three sandboxes are up.
  const meet = `curl -sf -m 30 http://${meeting}/`;
  const runner = `${meet} || exit; curl -s -m 5 http://${granted}/$LOOPX_TODO; ${meet} > $LOOPX_TODO`;
  const goal = await realGoal(
    { 'notes.txt': 'Notes\n' },
    { checks: ['test -f a'], runner, parallel: 3, hosts: [meeting] },
  );
  const todos = [
    { id: 'a', title: 'Add a', check: 'grep met a' },
    { id: 'b', title: 'Add b', check: 'grep met b', needs: [{ kind: 'host', host: granted }] },
    { id: 'c', title: 'Add c', check: 'grep met c && test ! -f b' },
  ];
  await goal.call('plan', { todos });
  await goal.call('answer', { gate: 'g1', choice: 'once' });

  const { results } = await goal.turn();
  const verdicts = Object.fromEntries(results.map(({ todo, verdict }) => [todo, verdict]));
  expect(visitors).toEqual(['/b']);
  expect(verdicts.a).toBe('verified');
  // Each passes alone. Whichever comes second breaks the pair.
  expect(new Set([verdicts.b, verdicts.c])).toEqual(new Set(['checks-failed', 'verified']));

  await goal.call('plan', { todos: [], replace: true });
  expect(await goal.turn()).toMatchObject({ status: 'done', turns: 3 });
  expect(git(goal.repo, 'ls-tree', '--name-only', goal.branch)).toMatch(/^a\n[bc]\nnotes.txt$/);
});
