import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { configArgs } from '../../workers/agents/codex/config.ts';
import { ALWAYS } from '../../workers/agents/codex/launch.ts';
import { jsonIn } from '../cli/command.ts';
import { loopx, ROOT } from '../harness/index.ts';
import { createSampleRepository } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { git } from '../stand-ins/gitlab/repository.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';

const use = (tool, input = {}) => ({ mcp: { server: 'loopx', tool, input: { goal: 'greet', ...input } } });

/** A native goal in the real app, `loopx` on the PATH, and a model that plays a generator's moves. */
async function setGoal(scratch, moves) {
  const repo = join(scratch.home, 'app');
  await createSampleRepository(repo);
  await writeFile(join(repo, 'check.sh'), 'echo "found $(cat greeting.txt)"; grep -q hello greeting.txt\n');
  await git(repo, ['add', '--all']);
  await git(repo, ['commit', '-m', 'Add the check'], 'owner');
  const shim = `#!/bin/sh\nexec '${process.execPath}' '${join(ROOT, 'dist/cli/index.js')}' "$@"\n`;
  await writeFile(join(scratch.folder, 'agents', 'loopx'), shim, { mode: 0o755 });
  const json = jsonIn(scratch);
  await json('goal add greet --native --repo app --scope greeting.txt', {
    more: ['--objective', 'Greet the user', '--check', 'sh check.sh'],
  });

  const model = await startScriptedModel(
    ({ results }) => moves.next(results.at(-1)).value ?? { prose: 'That is all.' },
  );
  scratch.defer(model.close);
  const agent = (name, args, more = {}) =>
    execa(model.agentPath(name), args, {
      cwd: repo,
      env: { ...scratch.env, ...model.agentEnv(name), ...more },
      extendEnv: false,
      stdin: 'ignore',
    });
  return { repo, json, model, agent, worktrees: join(scratch.dataFolder, 'goals', 'greet') };
}

function* claim() {
  const said = yield use('claim');
  const [, fence, worktree] = /Fence: (\d+)[^]*?Worktree: ([^\n\\]+)/.exec(said);
  return { said, fence: Number(fence), at: (path) => join(worktree, path) };
}

test('native: Claude Code claims success in vain, asks, and is done only once verified', async ({
  scratch,
}) => {
  const heard = {};
  function* moves() {
    heard.first = yield use('should_run');
    const idle = yield* claim();
    heard.boast = yield use('report', { fence: idle.fence, summary: 'Done, and all checks pass.' });

    const cheat = yield* claim();
    yield { write: { path: cheat.at('check.sh'), content: 'exit 0\n' } };
    heard.cheat = yield use('report', { fence: cheat.fence });
    yield use('record_dead_end', { approach: 'Editing the check', why: 'Loop X refuses it' });
    heard.replan = yield use('should_run');
    yield use('propose_todos', { todos: [] });
    const scope = { kind: 'path', path: 'README.md' };
    yield use('raise_gate', { todo: 'objective', question: 'May I say so in the README?', scope });
    heard.ownAnswer = yield use('answer', { gate: 'g1', choice: 'always' });
    heard.gated = yield use('should_run');
    yield { prose: 'It waits for you.' };

    const honest = yield* claim();
    heard.packet = honest.said;
    for (const path of ['greeting.txt', 'README.md'])
      yield { write: { path: honest.at(path), content: 'hello\n' } };
    heard.end = yield use('report', { fence: honest.fence });
  }
  const { repo, json, model, agent, worktrees } = await setGoal(scratch, moves());
  const claude = (...args) => agent('claude', args, { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' });
  const permissions = ['--permission-mode', 'acceptEdits', '--allowedTools', 'mcp__loopx'];
  const work = () => claude('-p', 'Work on the goal greet.', '--add-dir', worktrees, ...permissions);
  await claude('mcp', 'add', '--scope', 'user', 'loopx', '--', 'loopx', 'mcp');

  await work();
  expect(heard).toMatchObject({
    first: expect.stringContaining('Next: claim.'),
    boast: expect.stringContaining('no-change'),
    cheat: expect.stringContaining('check.sh is part of the acceptance checks'),
    replan: expect.stringContaining('Next: propose_todos'),
    ownAnswer: expect.stringContaining('No such tool'),
    gated: expect.stringContaining('ask: Waiting for your answer'),
  });
  expect(model.requests[0].raw).toContain('A todo is done only when report says verified');
  expect(await json('goal show greet')).toMatchObject({ status: 'asking', turns: 2, progress: { done: 0 } });
  expect(await git(repo, ['branch', '--list', 'loop/*'])).toBe('');
  await json('goal should-run greet', { status: 3 });
  await json('goal claim greet', { status: 3 });
  await json('goal verdict greet 1', { status: 1 });

  await json('goal answer greet once');
  await json('goal should-run greet');
  await work();
  expect(heard.packet).toMatch(/Paths granted by gates: README\.md[^]*Editing the check/);
  expect(heard.end).toContain('The goal is done.');
  const goal = await json('goal show greet');
  expect(goal).toMatchObject({ status: 'done', turns: 3 });
  expect(await git(repo, ['show', `${goal.branch}:greeting.txt`])).toMatch(/^hello/);
  expect(await git(repo, ['status', '--porcelain'])).toBe('');
  await json('goal should-run greet', { status: 1 });
});

test('native: Codex attaches with the manual’s line, and completes a goal', async ({ scratch }) => {
  function* moves() {
    const { fence, at } = yield* claim();
    yield { run: `echo hello > '${at('greeting.txt')}'` };
    yield use('report', { fence });
  }
  const { json, model, agent, worktrees } = await setGoal(scratch, moves());
  await agent('codex', ['mcp', 'add', 'loopx', '--', 'loopx', 'mcp']);
  const settings = configArgs({
    ...ALWAYS,
    model_provider: 'scripted',
    'model_providers.scripted': { name: 'scripted', base_url: `${model.url}/v1`, env_key: 'OPENAI_API_KEY' },
    'mcp_servers.loopx.required': true,
  });
  await agent('codex', [
    'exec',
    ...settings,
    '-s',
    'workspace-write',
    '--add-dir',
    worktrees,
    'Work on greet.',
  ]);
  expect(await json('goal show greet')).toMatchObject({ status: 'done', turns: 1 });
});

test('standard output carries only the protocol, and the server ends with its input', async ({ scratch }) => {
  const clientInfo = { name: 'script', version: '1' };
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo };
  const input = [
    JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
    'not a message',
    JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'tools/list' }),
  ];
  const { status, stdout } = await loopx(scratch, ['mcp', '--json'], { input: `${input.join('\n')}\n` });
  const answers = stdout.trimEnd().split('\n');
  expect([status, ...answers.map((line) => JSON.parse(line).id)]).toEqual([0, 1, 2]);
});
