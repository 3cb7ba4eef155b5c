import { expect, test, vi } from 'vitest';
import { fail } from '../../core/problem.ts';
import { loopx, standInApp } from '../testing/terminal.ts';

test.each([
  [
    ['--tool', 'read,write', '--tool', 'run'],
    ['--tool', 'read,write', '--tool', 'run'],
  ],
  [[''], []],
])('an agent’s arguments %j arrive as %j', async (given, args) => {
  const set = vi.fn(() => fail('stopped', 'That will do.'));
  const { env } = await standInApp({ 'agent.set': set });
  await loopx(['agent', 'set', 'acp', ...given.flatMap((each) => ['--arg', each])], { env });
  expect(set).toHaveBeenCalledWith(expect.objectContaining({ args }));
});
