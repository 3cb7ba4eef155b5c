import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { service } from '../../agents/testing/bench.ts';
import { runGuarded } from '../../process/guarded.ts';
import { problemOf, scratchMachine, scratchProject, write } from '../testing/project.ts';
import { proveSandbox } from './probe.ts';
import { type RunSandboxed, runSandboxed } from './run.ts';

function site(isFolderDenied: boolean) {
  const { context, root } = scratchMachine();
  write(root, { 'tree/file': '' });
  const denied = isFolderDenied ? [context.dataFolder] : [];
  const walls = {
    worktree: join(root, 'tree'),
    denied,
    readable: [],
    writable: [],
    hosts: [],
    ports: [],
    env: {},
  };
  return { context, walls };
}

function probe(isFolderDenied: boolean, run?: RunSandboxed) {
  const { context, walls } = site(isFolderDenied);
  return problemOf(proveSandbox(context, walls, context.dataFolder, run));
}

test('the real sandbox passes the probe', async () => {
  expect(await probe(true)).toBeUndefined();
});

test('the probe fails closed when the canary file can be read', async () => {
  expect(await probe(false)).toMatchObject({
    kind: 'unsupported',
    message: expect.stringContaining('private file'),
  });
});

test('the probe fails closed when files are hidden but sockets are open, as without the library’s helper', async () => {
  const filesOnly: RunSandboxed = (context, { env }, command) =>
    runGuarded(context, {
      ...command,
      command: '/bin/bash',
      args: ['-c', `cat() { :; }; ${command.script}`],
      cwd: '/',
      env,
    });
  expect(await probe(true, filesOnly)).toMatchObject({ message: expect.stringContaining('private socket') });
});

test('no workspace opens when the sandbox cannot start', async () => {
  const { open, context, root } = scratchProject();
  // The first program that the sandbox starts on Linux, and on a Mac.
  const broken = '#!/bin/sh\necho "no permission to make a sandbox" >&2; exit 1\n';
  write(root, { 'bin/bwrap': broken, 'bin/env': broken });
  context.environment.PATH = `${join(root, 'bin')}:${context.environment.PATH}`;
  expect(await problemOf(open())).toMatchObject({
    kind: 'unsupported',
    message: expect.stringContaining('no permission'),
  });
  expect(readdirSync(join(context.dataFolder, 'worktrees'))).toEqual([]);
});

test('a command that is granted nothing reaches nothing, also between two that are granted a service', async () => {
  const { context, walls } = site(true);
  const database = await service('');
  const address = `http://127.0.0.1:${database.port}/`;
  const script = `curl -sf --noproxy '*' ${address} || curl -sf --noproxy '' ${address}`;
  const reached = [];
  for (const ports of [[database.port], [], [database.port]]) {
    const { exitCode } = await runSandboxed(context, { ...walls, ports }, { script, timeoutMs: 60_000 });
    reached.push(exitCode === 0);
  }
  expect([reached, database.calls]).toEqual([[true, false, true], 2]);
});
