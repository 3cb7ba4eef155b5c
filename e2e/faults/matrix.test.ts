import { expect, test } from 'vitest';
import { EffectKind, EffectStatus } from '../../core/effects.ts';
import { hostCalls, workerCalls } from '../../core/protocol/worker.ts';
import { allTrials, namesIn, trialsNamed } from './matrix.ts';
import { AT_REST, NO_BOUNDARY } from './no-boundary.ts';
import { EFFECT_POINTS, POINTS } from './points.ts';

const cases = allTrials().flatMap((trial) => trial.cases);
const sorted = (names: string[]) => names.toSorted();
const distinct = (names) => sorted([...new Set(names)].filter(Boolean));

test('each message between main and a worker is a boundary, or says why it is none', () => {
  const boundaries = distinct(Object.values(POINTS).map(({ message }) => message));
  expect(sorted([...boundaries, ...Object.values(NO_BOUNDARY).flat()])).toEqual(
    distinct([...Object.keys(workerCalls), ...Object.keys(hostCalls)]),
  );
});

test('each state of the journal is met at a boundary, or is one of rest', () => {
  const met = distinct(Object.values(POINTS).map(({ journal }) => journal));
  expect(sorted([...met, ...AT_REST])).toEqual(distinct(EffectStatus.options));
});

test.each(EffectKind.options)('main and the worker are killed at each step of %s', (kind) => {
  for (const victim of ['main', 'worker']) {
    const own = cases.filter((one) => one.victim === victim && one.write?.name === kind);
    const { follows, hasNoLookUp } = own[0]?.write ?? {};
    const absent = [
      ...(follows ? ['job-given'] : []),
      ...(hasNoLookUp
        ? ['look-up-found', 'look-up-absent', 'second-look-up-absent']
        : ['look-up-impossible']),
    ];
    expect(sorted([...distinct(own.map(({ point }) => point)), ...absent])).toEqual(
      distinct(Object.keys(EFFECT_POINTS)),
    );
  }
});

test('each point has a case for every victim that can exist there', () => {
  const hasAgent = (name) => cases.some(({ point, victim }) => point === name && victim === 'agent');
  for (const [name, { agents }] of Object.entries(POINTS)) {
    const victims = distinct(cases.filter(({ point }) => point === name).map(({ victim }) => victim));
    if (name !== 'relay-running') expect(victims, name).toEqual(expect.arrayContaining(['main', 'worker']));
    if (agents !== 'staying') expect(hasAgent(name), name).toBe(agents === 'any');
  }
});

test('a case is found by its name, with the blows that lead to it', () => {
  expect(namesIn(trialsNamed('issue.comment/look-up-asked/main'))).toEqual([
    'issue.comment/job-given/main',
    'issue.comment/start-committed/main',
    'issue.comment/look-up-asked/main',
  ]);
  expect(trialsNamed('no such case')).toEqual([]);
});
