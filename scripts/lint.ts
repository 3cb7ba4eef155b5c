import { spawnSync } from 'node:child_process';

const SOURCE = ['core', 'connectors', 'workers', 'main', 'preload', 'renderer', 'cli'];

const checks: [command: string, ...args: string[]][] = [
  ['prettier', '--check', '--log-level', 'warn', '.'],
  ['oxlint', '--type-aware', '--deny-warnings'],
  ['depcruise', ...SOURCE],
  ['knip', '--no-progress', '--no-config-hints'],
];

// All of them run, so one pass shows everything that needs mending.
const failed = checks.filter(
  ([command, ...args]) => spawnSync(command, args, { stdio: 'inherit' }).status !== 0,
);
process.exitCode = failed.length > 0 ? 1 : 0;
