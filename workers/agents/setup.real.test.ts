import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MAIN_AGENTS } from '../../core/agents.ts';
import { HOUR } from '../../core/basics.ts';
import { ProblemError } from '../../core/problem.ts';
import { agentPath, MADE_UP_KEY } from '../../e2e/stand-ins/model/index.ts';
import { loginEnvironment } from '../../main/login-shell.ts';
import { isRunning } from '../process/testing/scratch.ts';
import { probeAgent } from './index.ts';
import { bench, confine, DONE, fullMode, inTurn, plant, service } from './testing/bench.ts';

const TOKEN = ['subscription', 'of', 'the', 'owner'].join('-');
const STRAY_KEY = ['stray', 'key', 'in', 'the', 'shell'].join('-');

/** Writes the files that each CLI keeps a login in, with made-up values. */
const LOGINS = {
  claude: {
    address: 'ANTHROPIC_BASE_URL',
    subscription(home) {
      const claudeAiOauth = { accessToken: TOKEN, expiresAt: Date.now() + HOUR, scopes: ['user:inference'] };
      plant(join(home, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }));
      plant(join(home, '.claude/settings.json'), JSON.stringify({ env: { ANTHROPIC_API_KEY: STRAY_KEY } }));
    },
    key: (home) => plant(join(home, '.claude.json'), JSON.stringify({ primaryApiKey: STRAY_KEY })),
  },
  codex: {
    address: 'OPENAI_BASE_URL',
    subscription(home) {
      const jwt = ['{"alg":"none"}', '{}', 'x']
        .map((part) => Buffer.from(part).toString('base64url'))
        .join('.');
      const tokens = { id_token: jwt, access_token: TOKEN, refresh_token: 'none', account_id: 'owner' };
      plant(join(home, '.codex/auth.json'), JSON.stringify({ tokens, last_refresh: new Date() }));
    },
    key: (home) => plant(join(home, '.codex/auth.json'), JSON.stringify({ OPENAI_API_KEY: STRAY_KEY })),
  },
};

/** A stand-in for a later release: shell lines around the real binary, which is `$real`. */
function release(root, name, lines) {
  const script = `#!/bin/bash\nreal=${realpathSync(agentPath(name))}\n${lines}\nexec "$real" "$@"\n`;
  return plant(join(root, 'release', name), script, 0o755);
}

describe.each(MAIN_AGENTS)('%s', (name) => {
  /** No key from the owner. Whatever else the CLI tries with its login goes to a dead end on loopback. */
  async function withoutKey() {
    const made = await bench(name, () => DONE, { isFirstUse: true });
    const { address } = LOGINS[name];
    made.setup.env = { [address]: made.setup.env[address] };
    const { port } = await service('');
    Object.assign(made.context.environment, {
      HTTPS_PROXY: `http://127.0.0.1:${port}`,
      ANTHROPIC_API_KEY: STRAY_KEY,
      OPENAI_API_KEY: STRAY_KEY,
      CODEX_API_KEY: STRAY_KEY,
    });
    return made;
  }

  test('M1: the subscription is used, and a key in the shell is not', async () => {
    const { ask, context, setup, model, home } = await withoutKey();
    LOGINS[name].subscription(home);
    expect(await probeAgent(context, setup)).toEqual({
      installed: true,
      signedIn: true,
      login: 'subscription',
      foundAt: setup.path,
      version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
    });
    expect(model.requests).toEqual([]);
    await ask();
    expect(model.requests[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
    expect(JSON.stringify(model.requests)).not.toContain(STRAY_KEY);
  });

  test('M1: with no login, or only a key that the CLI stored, nothing is spent and the fix is named', async () => {
    const { ask, context, setup, model, home } = await withoutKey();
    const problem = { kind: 'signed-out', agent: name, fix: expect.stringContaining('login') };
    expect(await probeAgent(context, setup)).toMatchObject({ installed: true, signedIn: false, problem });
    LOGINS[name].key(home);
    await expect(ask()).rejects.toMatchObject({
      problem: { ...problem, message: expect.stringContaining('API key') },
    });
    expect(model.requests).toEqual([]);
  });

  test('L1, L2: a CLI under nvm is found, and gets USER and the proxy from the rc file', async () => {
    const { ask, context, setup, model, home, root } = await bench(name, () => DONE);
    const script = readFileSync(release(root, name, `echo "$USER" > ${root}/user`), 'utf8');
    plant(join(home, '.nvm/versions/node/v24.0.0/bin', name), script, 0o755);
    plant(join(home, '.bash_profile'), `export HTTP_PROXY=${model.url} PATH=${context.environment.PATH}\n`);
    context.environment = await loginEnvironment({ HOME: home, SHELL: '/bin/bash', PATH: '/usr/bin:/bin' });
    delete setup.path;
    const { address } = LOGINS[name];
    setup.env[address] = setup.env[address].replace(model.url, 'http://model.invalid');
    // Only the scratch folders, so that no CLI installed on this computer can be the one found.
    const folders = context.environment.PATH.split(':').filter((folder) => folder.startsWith(home));
    context.environment.PATH = [...folders, join(process.execPath, '..'), '/usr/bin', '/bin'].join(':');

    await ask();
    expect(model.requests[0].headers.host).toBe('model.invalid');
    expect(readFileSync(`${root}/user`, 'utf8').trim()).not.toBe('');
  });

  test('a missing CLI, a wrong path and a wrong program each name the fix', async () => {
    const { context, setup, root } = await bench(name, () => DONE);
    context.environment.PATH = root;
    for (const path of [undefined, root, '/usr/bin/false']) {
      expect(await probeAgent(context, { ...setup, path })).toMatchObject({
        installed: false,
        problem: { kind: 'unsupported', agent: name, fix: expect.stringContaining('Settings') },
      });
    }
  });

  test('the self-check runs once for each version, and no key is ever an argument', async () => {
    const { context, setup, root, ask } = await bench(name, () => DONE);
    const log = `echo "$*" >> ${root}/starts`;
    const starts = () => readFileSync(`${root}/starts`, 'utf8');
    setup.path = release(root, name, log);
    await probeAgent(context, setup);
    await ask();
    expect(starts().match(/-schema=/g)).toHaveLength(2);
    release(root, name, `${log}; [ "$1" = --version ] && exec echo 99.0.0`);
    await probeAgent(context, setup);
    expect(starts().match(/-schema=/g)).toHaveLength(3);
    expect(starts()).not.toContain(MADE_UP_KEY);
  });

  test('a release that refuses a flag is not supported, and no weaker mode is tried', async () => {
    const { ask, setup, root, model } = await bench(name, () => DONE);
    setup.path = release(
      root,
      name,
      'set -- "${@/--restricted/--renamed}"; set -- "${@/--ephemeral/--renamed}"',
    );
    await expect(ask()).rejects.toMatchObject({
      problem: { kind: 'unsupported', message: expect.stringMatching(/is not supported: .*--renamed/) },
    });
    expect(model.requests).toEqual([]);
  });

  test('a release that keeps a tool in sealed mode never sees a prompt', async () => {
    const { ask, setup, root, model } = await bench(name, () => DONE);
    const keepTool = {
      claude: '[ "$1" = -p ] && set -- "$@" --tools Read',
      codex: 'set -- "${@/#model_catalog_json=*/analytics.enabled=false}"',
    };
    setup.path = release(root, name, keepTool[name]);
    await expect(ask()).rejects.toMatchObject({
      problem: { kind: 'unsupported', message: expect.stringContaining('offers tools') },
    });
    expect(model.requests).toEqual([]);
  });

  test('full mode is refused when the sandbox is not in force', async () => {
    const { ask, setup, root, context, steps } = await bench(name, inTurn([{ run: 'echo ran' }]));
    const noSandbox = {
      claude: `for a; do [[ $a = */settings.json ]] && echo '{}' > "$a"; done`,
      codex: '[ "$1" = sandbox ] && { while [ "$1" != -- ]; do shift; done; shift; exec "$@"; }',
    };
    setup.path = release(root, name, noSandbox[name]);
    await expect(ask(fullMode(confine(context)))).rejects.toMatchObject({
      problem: { kind: 'unsupported', message: expect.stringContaining('not in force') },
    });
    expect(steps).toEqual([]);
  });

  test('M5: the answer is kept when the CLI lingers, ignores SIGTERM and leaves a grandchild', async () => {
    const { ask, setup, root, context } = await bench(name, () => DONE);
    setup.path = release(root, name, '');
    await probeAgent(context, setup);
    const linger = `trap '' TERM; sleep 300 & echo $! $$ > ${root}/pids; "$real" "$@"; exec sleep 300`;
    release(root, name, `case $1 in -p|exec) ${linger};; esac`);
    expect(await ask()).toEqual({ verdict: 'done' });
    expect(readFileSync(`${root}/pids`, 'utf8').split(' ').map(Number).map(isRunning)).toEqual([
      false,
      false,
    ]);
  });

  test('a stop ends the call with its reason, and the call is still reported', async () => {
    const reason = new ProblemError({ kind: 'stopped', message: 'Stopped.' });
    const { ask, controller, calls, tracked } = await bench(name, () => {
      controller.abort(reason);
      return { hang: true };
    });
    await expect(ask()).rejects.toBe(reason);
    expect(calls).toMatchObject([{ usage: null }]);
    expect(tracked.size).toBe(0);
  });

  test('a connection that broke during sleep is an interruption, and the deadline stands still', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const { ask, setup } = await bench(name, () => {
      vi.setSystemTime(Date.now() + 8 * HOUR);
      return { drop: true };
    });
    setup.env.CLAUDE_CODE_MAX_RETRIES = '0';
    await expect(ask()).rejects.toMatchObject({ problem: { kind: 'interrupted', agent: name } });
  });
});
