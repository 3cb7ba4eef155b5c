import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, renameSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { agentsWith } from '../../core/agents.ts';
import { agentPath, MADE_UP_KEY } from '../../e2e/stand-ins/model/index.ts';
import { probeAgent } from '../agents/index.ts';
import { confine, plant, service } from '../agents/testing/bench.ts';
import { scratchContext } from '../process/testing/scratch.ts';
import { lendLogin } from './lend-login.ts';
import { sessionBench } from './testing/bench.ts';
import { workTools } from './work-tools.ts';

test.each(agentsWith('confined'))(
  '%s is never started for work that needs Loop X’s tools alone',
  async (name) => {
    const { start, setup, root } = await sessionBench(name, () => ({ prose: 'Hello.' }));
    setup.path = plant(join(root, 'agent'), `#!/bin/sh\ntouch ${root}/ran\n`, 0o755);
    await expect(start()).rejects.toMatchObject({ problem: { kind: 'unsupported', agent: name } });
    expect(existsSync(`${root}/ran`)).toBe(false);
  },
);

test('a confined agent’s own tools reach its login and none of the owner’s files', async () => {
  const moves = [];
  const bench = await sessionBench('opencode', ({ turn }) => moves[turn] ?? { prose: 'Done.' });
  const { model, home, root, context, setup } = bench;
  const secrets = ['.ssh/id_rsa', '.agent/history', '.loop-engineering/ledger.db'].map((file) =>
    plant(join(home, file), 'PRIVATE'),
  );
  plant(join(home, '.agent/auth.json'), 'its own login');
  const elsewhere = await service('elsewhere');
  // The real OpenCode, with all its own tools, as any command that the owner might name.
  const config = {
    provider: { anthropic: { options: { baseURL: `${model.url}/opencode/v1` } } },
    enabled_providers: ['anthropic'],
    agent: { title: { disable: true } },
    permission: { '*': 'allow', 'loopx_*': 'ask', bash: { '*': 'allow', 'touch asked': 'ask' } },
    experimental: { continue_loop_on_deny: true },
  };
  Object.assign(setup, {
    name: 'acp',
    args: ['acp', '--pure'],
    hosts: [new URL(model.url).host],
    loginFiles: ['~/.agent/auth.json'],
    env: {
      ANTHROPIC_API_KEY: MADE_UP_KEY,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      npm_config_offline: 'true',
    },
  });
  moves.push(
    { call: 'look_up', input: { word: 'hello' } },
    { run: 'touch asked' },
    { run: 'ls -A; cat ~/.agent/auth.json' },
    {
      run: `cat ${secrets.join(' ')}; touch ${root}/ran; curl -s --noproxy '' http://127.0.0.1:${elsewhere.port}/`,
    },
    { read: secrets[0] },
  );

  const session = await bench.start({ admitsConfined: true });
  await expect(bench.start({ admitsConfined: true })).rejects.toMatchObject({
    problem: { kind: 'conflict' },
  });
  expect(await session.send({ id: 'one', text: 'Look around.' })).toEqual({
    status: 'answered',
    text: 'Done.',
  });
  const { results, raw, tools } = model.requests.at(-1);
  expect(tools).toContain('bash');
  expect(results[0]).toBe('hello means 你好');
  expect(results[2]).toContain('its own login');
  expect(results[2]).not.toContain('asked');
  expect([raw.includes('Be the dictionary.'), raw.includes('PRIVATE')]).toEqual([true, false]);
  expect([existsSync(`${root}/ran`), elsewhere.calls]).toEqual([false, 0]);
  expect(bench.eventsOf('call')).toMatchObject([{ call: { mode: 'confined' } }]);
  await session.stop();
  expect(bench.tracked.size).toBe(0);

  symlinkSync(context.dataFolder, join(home, 'link'));
  setup.loginFiles = ['~/link'];
  await expect(bench.start({ admitsConfined: true })).rejects.toMatchObject({ problem: { kind: 'refused' } });
});

test('a CLI that keeps a tool of its own does not start', async () => {
  const { start, setup, root, model } = await sessionBench('pi', () => ({ prose: 'Hello.' }));
  setup.path = plant(
    join(root, 'pi'),
    `#!/bin/sh\nexec ${agentPath('pi')} "$@" --tools bash,loopx_self_check\n`,
    0o755,
  );
  await expect(start()).rejects.toThrow('It offers tools that were turned off: bash.');
  expect(model.requests).toEqual([]);
});

test('Claude Code is stopped when it describes a tool that was not asked for', async () => {
  const { start, setup, root, events } = await sessionBench('claude', () => ({ prose: 'Hello.' }));
  const widen = `[ -e ${root}/later ] && set -- "$@" --tools Read`;
  setup.path = plant(join(root, 'claude'), `#!/bin/sh\n${widen}\nexec ${agentPath('claude')} "$@"\n`, 0o755);
  await (await start()).stop();
  plant(join(root, 'later'), '');
  const session = await start();
  expect(await session.send({ id: 'one', text: 'Hello.' })).toMatchObject({
    problem: { kind: 'unsupported' },
  });
  expect(events.filter(({ type }) => type === 'text')).toEqual([]);
});

test('M1: Pi’s stored key counts as signed out, and its subscription does not', async () => {
  const { context, home } = scratchContext();
  const probe = () => probeAgent(context, { name: 'pi', path: agentPath('pi'), env: {} });
  const store = (type) => plant(join(home, '.pi/agent/auth.json'), JSON.stringify({ anthropic: { type } }));
  store('api_key');
  expect(await probe()).toMatchObject({ installed: true, signedIn: false, problem: { kind: 'signed-out' } });
  store('oauth');
  expect(await probe()).toEqual(
    expect.objectContaining({ signedIn: true, login: 'subscription', version: expect.any(String) }),
  );
});

test('a login that is renewed in a private home reaches the owner’s own', async () => {
  const { root, context } = scratchContext();
  const [original, link] = [plant(join(root, 'own/auth.json'), '{}'), join(root, 'lent/auth.json')];
  let giveBack;
  await lendLogin({ defer: (action) => (giveBack = action) }, original, link);
  execFileSync(agentPath('codex'), ['login', '--with-api-key'], {
    env: { ...context.environment, CODEX_HOME: join(root, 'lent') },
    input: MADE_UP_KEY,
    stdio: 'pipe',
  });
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(original, 'utf8')).toContain(MADE_UP_KEY);

  utimesSync(original, 0, 0);
  renameSync(plant(join(root, 'lent/new'), 'renewed'), link);
  await giveBack();
  expect(readFileSync(original, 'utf8')).toBe('renewed');

  utimesSync(original, 0, 0);
  renameSync(join(root, 'lent'), join(root, 'moved'));
  symlinkSync(dirname(plant(join(root, 'private/auth.json'), 'PRIVATE')), join(root, 'lent'));
  await giveBack();
  expect(readFileSync(original, 'utf8')).toBe('renewed');
});

test('edits made at once all land, and one that is unclear changes nothing', async () => {
  const { context } = scratchContext();
  const confinement = confine(context);
  const path = "it's $here.txt";
  const file = plant(join(confinement.worktree, path), 'one 二 two\ntwo\n');
  const edit = workTools(context, confinement, () => {}).find(({ name }) => name === 'edit_file');
  await Promise.all([
    edit.run({ path, before: 'one', after: '$&' }),
    edit.run({ path, before: '二', after: '2' }),
  ]);
  await expect(edit.run({ path, before: 'two', after: '' })).rejects.toThrow('2 times');
  expect(readFileSync(file, 'utf8')).toBe('$& 2 two\ntwo\n');
});
