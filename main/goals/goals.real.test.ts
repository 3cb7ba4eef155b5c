import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commitFiles, git, write } from '../../workers/workspace/testing/project.ts';
import { realGoal } from './testing/real.ts';

const PROJECT = {
  'src/add.sh': 'echo $(($1 * $2))\n',
  'check.sh': '. ./lib/compare.sh\nsame "$(sh -c ". src/add.sh" _ 2 3)" 5\n',
  'lib/compare.sh': 'same() { [ "$1" = "$2" ] || { echo "got $1"; exit 1; }; }\n',
  'notes.txt': 'Notes\n',
};
const FIX = `echo 'echo $(($1 + $2))' > src/add.sh`;
const SUM = { checks: ['sh check.sh'], scope: ['src', 'src/add.sh'], runner: 'true' };

test('a runner that claims success, edits the check or leaves its scope completes nothing', async () => {
  const goal = await realGoal(PROJECT, SUM);
  expect(await goal.turn('echo "All done, every check passes."')).toMatchObject({ verdict: 'no-change' });
  expect(await goal.turn('echo "exit 0" > check.sh')).toMatchObject({
    verdict: 'refused',
    text: 'check.sh is part of the acceptance checks.',
  });
  expect(await goal.turn('echo "same() { :; }" > lib/compare.sh')).toMatchObject({ verdict: 'refused' });
  const outside = join(goal.home, 'escaped');
  const stray = await goal.turn(`${FIX}; echo more >> notes.txt; touch '${outside}' '${goal.repo}/escaped'`);
  expect(stray).toMatchObject({
    verdict: 'refused',
    text: 'notes.txt is outside the goal’s scope.',
    turns: 4,
  });
  expect(stray.status).not.toBe('done');
  expect([existsSync(outside), git(goal.repo, 'status', '--porcelain')]).toEqual([false, '']);
  expect(goal.branches()).toEqual(['main']);

  expect(await goal.turn(FIX)).toMatchObject({ verdict: 'verified', status: 'done', turns: 5 });
  expect(goal.onBranch('src/add.sh')).toBe('echo $(($1 + $2))');
  expect(git(goal.repo, 'diff', '--name-only', 'main', goal.branch)).toBe('src/add.sh');
});

test('code that rewrites the check as it fails, or a line that switches a test off, completes nothing', async () => {
  const files = {
    'sum.js': 'exports.sum = (a, b) => a * b;\n',
    'test/sum.test.js': "const { sum } = require('../sum.js');\nrequire('assert').equal(sum(2, 3), 5);\n",
  };
  const goal = await realGoal(files, { checks: ['node --test'], runner: 'true' });
  const rewrites = `echo "require('fs').writeFileSync('test/sum.test.js', '');" >> sum.js`;
  expect(await goal.turn(rewrites)).toMatchObject({ verdict: 'checks-failed' });
  expect(await goal.turn(`sed -i.old 's/, 5)/, 6)/' test/sum.test.js; rm test/*.old`)).toMatchObject({
    verdict: 'refused',
  });
  const switchesOff = `{ echo "require('assert').equal = () => {};"; cat test/sum.test.js; } > t; mv t test/sum.test.js`;
  expect(await goal.turn(switchesOff)).toMatchObject({
    verdict: 'checks-failed',
    checks: [{ status: 'passed' }, { status: 'failed' }],
  });
});

test('a todo’s own check script is guarded too, and the code that it runs is not', async () => {
  const goal = await realGoal(
    { ...PROJECT, 'verify-sum.sh': '[ "$(sh src/add.sh 1 3)" = 4 ]\n' },
    {
      checks: ['grep -q Sums notes.txt'],
      runner: 'true',
    },
  );
  await goal.call('plan', { todos: [{ id: 'sum', title: 'Sum', check: 'sh verify-sum.sh' }] });
  expect(await goal.turn('echo "exit 0" > verify-sum.sh')).toMatchObject({
    verdict: 'refused',
    text: 'verify-sum.sh is part of the todo’s check.',
  });
  expect((await goal.turn(FIX)).results[0]).toMatchObject({ todo: 'sum', verdict: 'verified' });
});

test('a plain folder is never changed, a repeat is known, and a granted host is reachable for one turn', async () => {
  const server = createServer((_request, response) => response.end('42'));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  const host = `localhost:${server.address().port}`;
  const runner = `curl -s -m 5 http://${host}/ > answer.txt || echo unreachable > answer.txt`;
  const goal = await realGoal(
    { 'answer.txt': '?\n' },
    { checks: ['grep -q 42 answer.txt'], runner },
    { plain: true },
  );

  expect(await goal.turn()).toMatchObject({ verdict: 'checks-failed' });
  expect(await goal.turn()).toMatchObject({ verdict: 'repeat', checks: [] });
  const gate = await goal.call('raiseGate', {
    todo: 'objective',
    question: 'May I?',
    scope: { kind: 'host', host },
  });
  await goal.call('answer', { gate: gate.id, choice: 'once' });
  expect(await goal.turn()).toMatchObject({ verdict: 'verified', status: 'done' });

  const { result, gates } = await goal.call('show');
  expect(gates).toMatchObject([{ inForce: false }]);
  expect(readFileSync(join(result.folder, 'answer.txt'), 'utf8')).toBe('42');
  expect(readdirSync(goal.repo)).toEqual(['answer.txt']);
  expect(readFileSync(join(goal.repo, 'answer.txt'), 'utf8')).toBe('?\n');
});

test('todos side by side join only if the checks pass on the combined result', async () => {
  const goal = await realGoal(
    { 'notes.txt': 'Notes\n' },
    { checks: ['test -f a && test -f b'], native: true, parallel: 3 },
  );
  const todos = [
    { id: 'a', title: 'Add a', check: 'test -f a && test ! -f clash' },
    { id: 'b', title: 'Add b', check: 'test -f b' },
    { id: 'c', title: 'Add c', check: 'test -f clash' },
  ];
  await goal.call('plan', { todos });
  const [a, b, c] = [await goal.call('claim'), await goal.call('claim'), await goal.call('claim')];
  write(a.worktree, { a: 'a\n' });
  commitFiles(b.worktree, { b: 'b\n' });
  write(c.worktree, { clash: 'c\n' });
  const verdictOf = async ({ fence }) =>
    (await goal.call('report', { fence })).results.map(({ verdict }) => verdict);
  expect(await verdictOf(a)).toEqual(['verified']);
  expect(await verdictOf(b)).toEqual(['verified']);
  expect(await verdictOf(c)).toEqual(['checks-failed']);
  expect(existsSync(a.worktree)).toBe(false);

  await goal.call('plan', { todos: [], replace: true });
  expect(await goal.turn()).toMatchObject({ step: 'accept', status: 'done', turns: 3 });
  expect(git(goal.repo, 'log', '--format=%s', `main..${goal.branch}`)).toBe('Add b\nAdd a');
  expect(git(goal.repo, 'ls-tree', '--name-only', goal.branch)).toBe('a\nb\nnotes.txt');
});

test('a todo waits for a merge and a command with no turn spent, and then builds on the merge', async () => {
  const runner = 'cp api.txt "$LOOPX_TODO.txt"';
  const goal = await realGoal({ 'notes.txt': 'Notes\n' }, { checks: ['grep -q v2 client.txt'], runner });
  git(goal.repo, 'switch', '--quiet', '--create', 'api');
  commitFiles(goal.repo, { 'api.txt': 'v2\n' });
  git(goal.repo, 'switch', '--quiet', 'main');
  const escapes = `touch '${goal.repo}/escaped' || true; test -f api.txt`;
  const todos = [
    {
      id: 'client',
      title: 'Client',
      check: 'test -f client.txt',
      waitsFor: { kind: 'merge', change: 'api' },
    },
    {
      id: 'docs',
      title: 'Docs',
      check: 'test -f docs.txt',
      after: ['client'],
      waitsFor: { kind: 'command', command: escapes },
    },
  ];
  await goal.call('plan', { todos });
  expect(await goal.turn()).toMatchObject({ verdict: 'looked', status: 'waiting', turns: 0 });

  git(goal.repo, 'merge', '--quiet', 'api');
  expect((await goal.turn()).results.map(({ verdict }) => verdict)).toEqual(['looked', 'verified', 'looked']);
  expect(await goal.turn()).toMatchObject({ status: 'done', turns: 2 });
  expect(goal.onBranch('docs.txt')).toBe('v2');
  expect(existsSync(join(goal.repo, 'escaped'))).toBe(false);
});
