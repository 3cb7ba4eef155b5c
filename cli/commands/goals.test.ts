import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { goalBehindSocket } from '../testing/goal.ts';
import { loopx } from '../testing/terminal.ts';

test('goal progress prints what is in PROGRESS.md', async () => {
  const { env, call } = await goalBehindSocket();
  await call('plan', { todos: [{ id: 'a', title: 'Wrap the client' }] });
  const { stdout } = await loopx(['goal', 'progress', 'g'], { env });
  expect(stdout).toContain('[ ] Wrap the client');
  expect(stdout).toBe(readFileSync((await call('show')).progressPath, 'utf8'));
});
