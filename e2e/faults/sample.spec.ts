// A few of the crash matrix's trials. `npm run faults` runs them all.
import { expect, test } from '@playwright/test';
import * as fc from 'fast-check';
import { allTrials, namesIn, trialsNamed } from './matrix.ts';
import { runTrials } from './run.ts';

const TRIALS_OF = { main: 2, worker: 1, agent: 1 };

async function expectToPass(trials) {
  const failures = [];
  await runTrials(trials, 1, (trial, error) => error && failures.push({ cases: namesIn([trial]), error }));
  expect(trials).not.toEqual([]);
  expect(failures).toEqual([]);
}

test('T1 and M5: killing main mid-agent leaves no process, and the run resumes to one result', () =>
  expectToPass(trialsNamed('fix/command-running/main')));

test('a seeded sample of the crash matrix loses nothing and doubles nothing', async () => {
  const seed = Number(process.env.FAULTS_SEED ?? 1);
  const sample = [];
  // An approved write takes the same steps as one of these.
  const ofRuns = allTrials().filter(({ scenario }) => !scenario.isApproved);
  for (const [victim, count] of Object.entries(TRIALS_OF)) {
    const trials = ofRuns.filter(({ cases }) => cases.at(-1).victim === victim);
    const some = fc.shuffledSubarray(trials, { minLength: count, maxLength: count });
    sample.push(...(await fc.sample(some, { seed, numRuns: 1, unbiased: true }))[0]);
  }
  process.stdout.write(`FAULTS_SEED=${seed}: ${namesIn(sample).join(', ')}\n`);
  await expectToPass(sample);
});
