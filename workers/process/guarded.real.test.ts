import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { ProblemError } from '../../core/problem.ts';
import { runGuarded } from './guarded.ts';
import { isRunning, scratchContext } from './testing/scratch.ts';

const BASE = { cwd: '/', env: { PATH: '/usr/bin:/bin' }, timeoutMs: 60_000 };
const node = (code) => ({ ...BASE, command: process.execPath, args: ['-e', code] });

/** Prints the pids of a child in its group, one in a session of its own, and itself. All ignore SIGTERM. */
const stubbornTree = (then) => `
  const start = (detached) => require('child_process').spawn('sh', ['-c', 'trap "" TERM; echo >&3; exec sleep 300'],
    { detached, stdio: ['ignore', 'inherit', 'inherit', 'pipe'] });
  const children = [start(false), start(true)];
  process.on('SIGTERM', () => {});
  Promise.all(children.map((child) => require('events').once(child.stdio[3], 'data'))).then(() => {
    console.log(JSON.stringify([...children.map((child) => child.pid), process.pid]));
    ${then}
  });`;

test('gives the exit code, both streams and nothing of this environment', async () => {
  const { context, tracked } = scratchContext();
  let out = '';
  let err = '';
  const result = await runGuarded(context, {
    ...node('console.log(Object.keys(process.env).join()); console.error("oh"); process.exitCode = 3'),
    onStdout: (text) => (out += text),
    onStderr: (text) => (err += text),
  });
  expect(result).toEqual({ exitCode: 3, timedOut: false, slept: false });
  const names = out.trim().split(',');
  expect(names.filter((name) => !name.startsWith('__CF'))).toEqual(['PATH', 'LOOPX_GUARD']);
  expect(err).toBe('oh\n');
  expect(tracked.size).toBe(0);
});

test('M6: characters split across chunks arrive whole', async () => {
  const input = '循环\u2028😀'.repeat(40_000);
  let out = '';
  const onStdout = (text) => (out += text);
  await runGuarded(scratchContext().context, { ...BASE, command: 'dd', args: ['bs=1001'], input, onStdout });
  expect(out === input).toBe(true);
});

test('a command that ignores its input is no error', async () => {
  const command = { ...BASE, command: 'true', args: [], input: 'x'.repeat(2_000_000) };
  expect(await runGuarded(scratchContext().context, command)).toMatchObject({ exitCode: 0 });
});

test('M5: leftovers are gone when the call returns, also those in a session of their own', async () => {
  let pids = [];
  const result = await runGuarded(scratchContext().context, {
    ...node(stubbornTree('process.exit(0)')),
    onStdout: (text) => (pids = JSON.parse(text)),
  });
  expect(result.exitCode).toBe(0);
  expect(pids.map(isRunning)).toEqual([false, false, false]);
});

test.each([
  ['has the mark, though the group is empty', '"$0" -e "$1" unref &', 'wait'],
  ['has no mark, and descends from one in the group that has none', 'env -i "$0" -e "$1" &', 'read -r _'],
])('M5: a leftover is found that %s', async (_, start, wait) => {
  const leaves = `const child = require('child_process').spawn('/bin/sleep', ['300'], { detached: true, stdio: 'ignore' });
    if (process.argv[1]) child.unref();
    console.log(child.pid);`;
  const input = new PassThrough();
  let pid = 0;
  await runGuarded(scratchContext().context, {
    ...BASE,
    command: '/bin/sh',
    args: ['-c', `${start} ${wait}`, process.execPath, leaves],
    input,
    onStdout(text) {
      pid = Number(text);
      input.end('\n');
    },
  });
  expect([pid > 0, isRunning(pid)]).toEqual([true, false]);
});

test('M5: a stop kills a tree that ignores SIGTERM, and throws its reason', async () => {
  const { context, controller } = scratchContext();
  const reason = new ProblemError({ kind: 'stopped', message: 'Stopped.' });
  let pids = [];
  const running = runGuarded(context, {
    ...node(stubbornTree('')),
    onStdout(text) {
      pids = JSON.parse(text);
      controller.abort(reason);
    },
  });
  await expect(running).rejects.toBe(reason);
  expect(pids.map(isRunning)).toEqual([false, false, false]);
});

test('M5: the tree dies with a worker that is killed', async () => {
  const worker = spawn(process.execPath, [
    '--input-type=module',
    '-e',
    `import { runGuarded } from ${JSON.stringify(import.meta.resolve('./guarded.ts'))};
     await runGuarded({ signal: new AbortController().signal, track: async () => async () => {} },
       { ...${JSON.stringify(node(stubbornTree('')))}, onStdout: (text) => console.log(text) });`,
  ]);
  const pids = JSON.parse(String(await once(worker.stdout, 'data')));
  expect(pids.map(isRunning)).toEqual([true, true, true]);
  worker.kill('SIGKILL');
  await expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
});

test.each(['process.kill(process.pid, "SIGKILL")', ''])(
  'M5: a child with the lifelong mark ends with its worker, and the mark keeps no worker alive (%s)',
  async (ending) => {
    const worker = spawn(process.execPath, [
      '--input-type=module',
      '-e',
      `import { spawn } from 'node:child_process';
       import { lifelongMark } from ${JSON.stringify(import.meta.resolve('./guard.ts'))};
       const child = spawn('/bin/sleep', ['300'], { env: lifelongMark(), stdio: 'ignore' });
       child.unref();
       process.stdout.write(String(child.pid), () => { ${ending} });`,
    ]);
    const [[pid]] = await Promise.all([once(worker.stdout, 'data'), once(worker, 'exit')]);
    await expect.poll(() => isRunning(Number(pid)), { timeout: 20_000 }).toBe(false);
  },
);

test('a deadline ends the command with SIGTERM', async () => {
  const command = { ...BASE, command: 'sleep', args: ['300'], timeoutMs: 100 };
  expect(await runGuarded(scratchContext().context, command)).toMatchObject({
    exitCode: 143,
    timedOut: true,
  });
});

test('a missing program is named', async () => {
  await expect(
    runGuarded(scratchContext().context, { ...BASE, command: '/no/such/tool', args: [] }),
  ).rejects.toMatchObject({
    problem: { kind: 'unsupported', message: expect.stringContaining('/no/such/tool') },
  });
});
