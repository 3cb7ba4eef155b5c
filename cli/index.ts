#!/usr/bin/env node
import { spawn, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { fail } from '../core/problem.ts';
import type { StartApp } from './app/start.ts';
import { runCommand } from './run.ts';

/** This file runs as `dist/cli/index.js`, in a checkout, the installed npm package or the app. */
const packageRoot = resolve(import.meta.dirname, '..', '..');

/** Set-up fetches Electron the first time. Its progress goes straight to standard error. */
function electronPath(): string {
  const script = join(packageRoot, 'scripts', 'setup', 'electron-path.js');
  const { status, stdout } = spawnSync(process.execPath, [script], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (status !== 0) fail('unsupported', stdout.trim() || 'Electron could not be set up.');
  return stdout.trim();
}

const startApp: StartApp = (flags, options) => {
  if (!process.versions.electron) return spawn(electronPath(), [packageRoot, ...flags], options);
  // The installed shim runs this file in the app's own binary, which knows its app only once packaged.
  return spawn(process.execPath, 'defaultApp' in process ? [packageRoot, ...flags] : flags, options);
};

/** The app's binary, when it stands in for Node, waits for this. */
export const finished = runCommand(process.argv.slice(2), { startApp }).then((status) => {
  process.exitCode = status;
});
