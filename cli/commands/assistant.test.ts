import { expect, test } from 'vitest';
import { loopx, standInApp } from '../testing/terminal.ts';

const at = '2027-01-04T09:00:00.000Z';
const queued = {
  id: 'e1',
  conversation: 'c1',
  at,
  question: 'Why?',
  state: 'queued',
  answer: '',
  runs: [],
  cards: [],
};
const card = {
  id: 'k1',
  conversation: 'c1',
  state: 'open',
  title: 'Add a loop',
  facts: [{ label: 'Test command', value: 'npm test\nWorks with: nothing' }],
};
const answered = {
  ...queued,
  state: 'answered',
  answer: 'It ran [run:r1], twice [run:r2].',
  runs: [{ id: 'r1', loop: 'issues', createdAt: at, isCited: true }],
  cards: [card],
};

test('ask prints the answer with its runs and cards', async () => {
  const asked = [];
  const { env } = await standInApp({
    'assistant.ask': (input) => (asked.push(input), queued),
    'assistant.wait': () => answered,
  });
  const { status, stdout } = await loopx(['ask', '-', '--in', 'c1'], { env, input: 'Why?\n' });
  expect([status, asked]).toEqual([0, [{ question: 'Why?', conversation: 'c1' }]]);
  expect(stdout).toMatch(/^It ran \[1\], twice \(unverified\)\.[^]*\[1\] +r1 +issues[^]*confirm k1\n$/);
  expect(stdout).toContain('  Test command:\n    npm test\n    Works with: nothing');
  expect((await loopx(['ask', 'Why?', '--no-wait', '--json'], { env })).json()).toEqual(queued);
});

test('choosing an agent that keeps its own tools comes with a warning', async () => {
  const { env } = await standInApp({ 'assistant.ask': () => queued, 'assistant.wait': () => answered });
  const warnings = async (agent) => (await loopx(['ask', 'Why?', '--agent', agent], { env })).stderr;
  expect(await warnings('cursor')).toMatch(/Cursor keeps its own tools.*login/);
  expect(await warnings('pi')).not.toContain('own tools');
});

test('an answer that failed ends with status 1, its cause and its fix', async () => {
  const problem = { kind: 'signed-out', message: 'Codex is not signed in.', fix: 'Sign in.' };
  const { env } = await standInApp({
    'assistant.ask': () => queued,
    'assistant.wait': () => ({ ...queued, state: 'failed', problem }),
  });
  expect(await loopx(['ask', 'Why?'], { env })).toMatchObject({
    status: 1,
    stdout: 'Codex is not signed in.\nSign in.\n',
  });
});

test.each([
  ['list', [{ id: 'c1', title: 'Why?', updatedAt: at, isBusy: true }], /c1 +answering +Why\?/],
  ['show c1', { id: 'c1', title: 'Why?', updatedAt: at, exchanges: [answered] }, /Why\?[^]*It ran \[1\]/],
  ['stop c1', undefined, /Stopped/],
  ['remove c1', undefined, /Deleted/],
  ['cards', [card], /Card k1 \(open\)/],
  ['confirm k1', { ...card, state: 'confirmed', run: 'r3' }, /runs show r3/],
  ['dismiss k1', { ...card, state: 'dismissed' }, /\(dismissed\)/],
])('assistant %s', async (command, reply, text) => {
  const [name, id] = command.split(' ');
  const inputs = [];
  const { env } = await standInApp({ [`assistant.${name}`]: (input) => (inputs.push(input), reply) });
  expect((await loopx(['assistant', ...command.split(' ')], { env })).stdout).toMatch(text);
  expect(inputs).toEqual([{ id }]);
});
