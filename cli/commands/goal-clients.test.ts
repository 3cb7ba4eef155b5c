import { expect, test } from 'vitest';
import { MINUTE } from '../../core/basics.ts';
import { goalBehindSocket } from '../testing/goal.ts';
import { loopx } from '../testing/terminal.ts';

async function scriptOn(settings) {
  const goal = await goalBehindSocket(settings);
  const run = (line, input) => loopx(['goal', ...line.split(' '), '--json'], { env: goal.env, input });
  return { ...goal, run, exit: async (line, input) => (await run(line, input)).status };
}

test('a script’s exit statuses: 0 only for verified work, 3 for each wait, and 1 once the goal has ended', async () => {
  const { app, script, call, run, exit } = await scriptOn();
  expect(await exit('should-run g')).toBe(0);
  expect((await run('claim g')).json()).toMatchObject({ todo: 'objective', fence: 1, worktree: '/lent/1' });
  expect([await exit('should-run g'), await exit('claim g'), await exit('renew g 1')]).toEqual([3, 3, 0]);
  script.verify = () => ({ passes: false });
  const failed = await run('report g 1 --tokens 70 --summary -', 'It is done.');
  expect([failed.status, failed.json()]).toMatchObject([
    1,
    { verdict: 'checks-failed', output: '1 failed', budget: { tokens: { used: 70 } } },
  ]);

  await run('claim g');
  await app.pass(31 * MINUTE);
  expect([await exit('report g 2'), await exit('verdict g 2'), await exit('verdict g 9')]).toEqual([1, 1, 1]);
  expect((await run('should-run g')).json().steps).toEqual([{ step: 'plan', todo: 'objective' }]);
  expect([await exit('claim g'), await exit('plan g', '[]')]).toEqual([1, 0]);

  script.verify = () => undefined;
  await run('claim g');
  await call('pause');
  expect([await exit('report g 3'), await exit('verdict g 3')]).toEqual([3, 3]);
  await call('resume');
  expect([await exit('verdict g 3'), await exit('should-run g'), await exit('claim g')]).toEqual([0, 1, 1]);
});

test('a gate is 3 while open, and asking again gives the owner’s answer', async () => {
  const { call, run, exit } = await scriptOn();
  await run('plan g', '\ufeff[{"id": "a", "title": "A"},\r\n{"id": "b", "title": "B"}]');
  const [path, choice] = [
    'raise-gate g May? --todo a --path docs',
    'raise-gate g Which? --option x --option y',
  ];
  expect([await exit(path), await exit(choice), await exit('claim g a')]).toEqual([3, 3, 3]);
  await call('answer', { gate: 'g1', choice: 'deny' });
  await call('answer', { gate: 'g2', choice: 'y' });
  expect([await exit(path), await exit(choice)]).toEqual([1, 0]);

  expect(await exit('dead-end g Polling Slow --todo a')).toBe(0);
  expect((await run('claim g a')).json().packet).toMatch(
    /y \(asked: Which\?\)[^]*\[a\] Polling Failed: Slow/,
  );
});

test.each([
  ['report g one'],
  ['plan g', 'todos'],
  ['plan g', '[{"id": "a", "title": "A", "state": "done"}]'],
  ['plan g', '[{"id": "a", "title": "A", "after": ["a"]}]'],
  ['raise-gate g May? --path ../other'],
  ['raise-gate g May? --path docs --turns 5'],
])('%s %s is wrong usage, and changes nothing', async (line, input) => {
  const { call, exit } = await scriptOn();
  expect(await exit(line, input)).toBe(2);
  expect(await call('show')).toMatchObject({ todos: [{ id: 'objective' }], gates: [] });
});
