import { expect, test } from 'vitest';
import { addTodos } from './course.ts';
import { answerGate, raiseGate, revokeGate } from './gates.ts';
import { reachOf, trespasses } from './grants.ts';
import { termsOf } from './judge.ts';
import { lease } from './leases.ts';
import { settle } from './settle.ts';
import { at, commitOf, draft, goalWith, START, worked } from './testing/goal.ts';

function turn(before, todo, options = {}, tamper = (findings) => findings) {
  const { goal, lease: held } = lease(before, { step: 'work', todo }, { run: 'r' }, START);
  const result = worked(termsOf(goal, held), options.name ?? held.fence, options);
  return settle(goal, held, { ...result, findings: tamper(result.findings) }, at(START));
}

function granted(goal, scope, todos, choice) {
  const { goal: asked, gate } = raiseGate(
    goal,
    { question: 'May I?', options: [], scope, askedBy: 'agent', todos },
    START,
  );
  return answerGate(asked, gate.id, { choice, note: '' }, START);
}

const withEvidence = (change) => (findings) => ({
  ...findings,
  evidence: { ...findings.evidence, ...change },
});

test.each([
  ['no check was run', withEvidence({ checks: [] }), 'checks-failed'],
  [
    'another command was run',
    withEvidence({ checks: [{ name: 'test', command: 'true', status: 'passed' }] }),
    'checks-failed',
  ],
  ['no reviewer saw it', withEvidence({ review: undefined }), 'review-failed'],
  ['it was checked on another head', (findings) => ({ ...findings, onto: commitOf('other') }), 'conflict'],
  [
    'it holds a secret',
    (findings) => ({ ...findings, holds: [{ kind: 'secret', message: 'A key.' }] }),
    'refused',
  ],
])('nothing completes when %s', (_, tamper, verdict) => {
  expect(turn(goalWith(), 'objective').goal.phase).toBe('done');
  expect(turn(goalWith(), 'objective', {}, tamper)).toMatchObject({
    verdict,
    goal: { phase: 'active', spent: { turns: 1 } },
  });
});

test('a todo’s own check never stands in for the acceptance checks', () => {
  const { goal } = turn(addTodos(goalWith(), [draft('easy', { check: 'true' })], START), 'easy');
  expect(goal.phase).toBe('active');
  expect(termsOf(goal, { todo: 'objective', fence: 1 }).checks).toEqual(['accept']);
});

test('a guarded file opens only to its exact name', () => {
  const touches = [{ path: 'ci/check.sh', guard: 'A check.' }, { path: 'ci/[id].txt' }, { path: 'src2/a' }];
  const refused = (...paths) =>
    trespasses(touches, { scope: ['src', 'ci/check.sh'], paths }).map(({ path }) => path);
  expect(refused()).toEqual(['ci/check.sh', 'ci/[id].txt', 'src2/a']);
  expect(refused('**')).toEqual(['ci/check.sh']);
  expect(refused('ci')).toEqual(['ci/check.sh', 'src2/a']);
  expect(refused('ci/check.sh', 'ci/[id].txt')).toEqual(['src2/a']);
});

test('a grant for once is one turn of the todo that asked, and any other lasts until it is revoked', () => {
  const planned = addTodos(goalWith({ scope: ['src'] }), [draft('a'), draft('b')], START);
  const scope = { kind: 'path', path: 'docs' };
  const edit = { paths: ['docs/a.md'] };
  const once = granted(planned, scope, ['a'], 'once');
  expect([turn(once, 'a', edit).verdict, turn(once, 'b', edit).verdict]).toEqual(['verified', 'refused']);
  expect(reachOf(turn(once, 'a', { ...edit, passes: false }).goal, 'a').paths).toEqual([]);

  const always = turn(granted(planned, scope, ['a'], 'always'), 'a', edit).goal;
  expect([turn(always, 'b', edit).verdict, turn(revokeGate(always, 'g1'), 'b', edit).verdict]).toEqual([
    'verified',
    'refused',
  ]);
});

test('what was denied is not asked again, and a path that is refused twice is asked for', () => {
  const scope = { kind: 'host', host: 'example.com' };
  const denied = granted(goalWith(), scope, ['objective'], 'deny');
  const again = turn(
    denied,
    'objective',
    { notes: { gate: { question: 'Please?', scope } } },
    () => undefined,
  );
  expect(again).toMatchObject({ verdict: 'no-change', goal: { stalls: 1, gates: [{ state: 'answered' }] } });

  const first = turn(goalWith({ scope: ['src'] }), 'objective', { paths: ['README.md'] }).goal;
  expect(first.gates).toEqual([]);
  expect(turn(first, 'objective', { paths: ['README.md'] }).goal.gates).toMatchObject([
    { state: 'open', askedBy: 'loopx', scope: { kind: 'path', path: 'README.md' } },
  ]);
});
