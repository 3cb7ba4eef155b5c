// Runs Vitest and then the Playwright journeys, and ends with one line that counts both.
//
//   npm test -- [PART OF A PATH]... [-t PATTERN OF A NAME]
//   npm run test:long
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { declaredElectron, substituteElectron } from './electron.ts';
import { LEFT_OUT } from './linux-only.ts';
import { LONG } from './long-tests.ts';
import { root } from './setup/shell.js';
import { tally, type Tally } from './tally.ts';

const { values, positionals } = parseArgs({
  options: { name: { type: 'string', short: 't' }, long: { type: 'boolean' } },
  allowPositionals: true,
});
const paths = values.long ? LONG : positionals;
const leavesOutLong = paths.length === 0 && !values.name;
const reports = mkdtempSync(join(tmpdir(), 'loopx-reports-'));

function say(line: string): void {
  process.stdout.write(`${line}\n`);
}

function runTests(report: string, [command = '', ...args]: string[], env: NodeJS.ProcessEnv = {}): Tally {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  if (error) say(`${command} could not be started: ${error.message}.`);
  try {
    return tally(JSON.parse(readFileSync(report, 'utf8')), status);
  } catch {
    return tally(undefined, status);
  }
}

function runVitest(): Tally {
  const report = join(reports, 'vitest.json');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const byName = values.name ? ['--testNamePattern', values.name] : [];
  const without = leavesOutLong ? ['--project', '!long'] : [];
  return runTests(report, [
    'vitest',
    'run',
    '--passWithNoTests',
    ...reporters,
    ...byName,
    ...without,
    ...paths,
  ]);
}

function runJourneys(): Tally {
  const report = join(reports, 'playwright.json');
  const byName = values.name ? ['--grep', values.name] : [];
  const without = leavesOutLong ? ['--grep-invert', LONG.join('|')] : [];
  return runTests(
    report,
    ['playwright', 'test', '--pass-with-no-tests', '--reporter=list,json', ...byName, ...without, ...paths],
    { PLAYWRIGHT_JSON_OUTPUT_FILE: report },
  );
}

function describeElectron(): string {
  const substitute = substituteElectron();
  if (!substitute) return `The app ran on Electron ${declaredElectron()}.`;
  return `The app ran on Electron ${substitute.version}, in place of the ${declaredElectron()} that users get.`;
}

const [units, journeys] = [runVitest(), runJourneys()];
rmSync(reports, { recursive: true });
const passed = units.passed + journeys.passed;
const failed = units.failed + journeys.failed;

say(passed + failed === 0 ? 'No test matches.' : describeElectron());
if (LEFT_OUT.length > 0) say(`Left out, because they need Linux: ${LEFT_OUT.join(', ')}`);
if (leavesOutLong) say(`Left to npm run test:long: ${LONG.join(', ')}`);
say(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
