import { expect, test } from 'vitest';
import { testEngine } from '../testing/engine.ts';

test('an ACP agent’s command is kept, changed in part and cleared', async () => {
  const app = await testEngine();
  const needs = { args: ['acp', '--fast'], hosts: ['*.model.example'], loginFiles: ['~/.agent/auth.json'] };
  await app.api('agent.set', { name: 'acp', path: '/opt/agent', ...needs });
  const changed = await app.api('agent.set', { name: 'acp', args: [] });
  expect(changed).toMatchObject({
    path: '/opt/agent',
    hosts: needs.hosts,
    modes: ['confined'],
    midTurn: 'queues',
  });
  expect(changed.args).toBeUndefined();
});

test.each([
  { name: 'acp', loginFiles: ['~/../other'] },
  { name: 'acp', loginFiles: ['~/'] },
  { name: 'acp', loginFiles: ['/etc/passwd'] },
  { name: 'acp', hosts: ['*'] },
  { name: 'acp', args: ['a\0b'] },
  { name: 'cursor', model: 'best' },
  { name: 'claude', args: ['--tools', 'Bash'] },
])('%j is refused', async (change) => {
  const app = await testEngine();
  await expect(app.api('agent.set', change)).rejects.toMatchObject({ problem: { kind: 'invalid' } });
});

test('an agent that is not on the PATH costs no worker', async () => {
  const app = await testEngine();
  const agents = await app.api('agent.list', { fresh: true });
  expect(agents.find(({ name }) => name === 'pi')).toMatchObject({ installed: false, midTurn: 'steers' });
  expect(app.jobs('agent.probe')).toHaveLength(2);
});
