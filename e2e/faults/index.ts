// The crash matrix: SIGKILL for main, the worker and the agent, at each step boundary of each kind of effect.
//
//   npm run faults -- [PART OF A CASE'S NAME]... [--list] [--apps N]
import { availableParallelism } from 'node:os';
import { inspect, parseArgs } from 'node:util';
import { SECOND } from '../../core/basics.ts';
import { allTrials, namesIn, trialsNamed, type Trial } from './matrix.ts';
import { runTrials } from './run.ts';

const { values, positionals } = parseArgs({
  options: { list: { type: 'boolean' }, apps: { type: 'string' } },
  allowPositionals: true,
});
const say = (line: string) => process.stdout.write(`${line}\n`);
const apps = Number(values.apps ?? Math.min(availableParallelism() + 1, 8));
const trials = positionals.length > 0 ? positionals.flatMap(trialsNamed) : allTrials();
const names = namesIn(trials);

if (names.length === 0 || !Number.isInteger(apps) || apps < 1) {
  process.stderr.write('Give part of a name that --list prints, and a whole number above 0 for --apps.\n');
  process.exitCode = 2;
} else if (values.list) {
  for (const name of names) say(name);
} else {
  const failed: Trial[] = [];
  const seconds = () => Math.round(performance.now() / SECOND);
  say(`${names.length} cases, on ${trials.length} items`);
  await runTrials(trials, apps, (trial, error) => {
    say(`${error ? 'FAILED' : 'passed'} ${String(seconds()).padStart(4)} s  ${namesIn([trial]).join(', ')}`);
    if (!error) return;
    failed.push(trial);
    say(
      `${error instanceof Error ? error.message : inspect(error)}\nTo run it again: npm run faults -- ${trial.cases.at(-1)?.name}`,
    );
  });
  const failures = namesIn(failed).length;
  say(`${names.length} cases: ${names.length - failures} passed, ${failures} failed, in ${seconds()} s`);
  process.exitCode = failures > 0 ? 1 : 0;
}
