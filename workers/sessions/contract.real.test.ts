import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { AGENTS, agentsWith } from '../../core/agents.ts';
import { HOUR } from '../../core/basics.ts';
import { MADE_UP_KEY, TOKENS } from '../../e2e/stand-ins/model/index.ts';
import { plant } from '../agents/testing/bench.ts';
import { isRunning } from '../process/testing/scratch.ts';
import { sessionBench } from './testing/bench.ts';

const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
const answered = (text) => ({ status: 'answered', text });
const failed = (kind) => ({ status: 'failed', problem: { kind } });

function filesHolding(text, folder) {
  try {
    return execFileSync('grep', ['-rlF', text, folder], { encoding: 'utf8' });
  } catch {
    return '';
  }
}

/** The owner's own files, of every kind that one of the CLIs would load or run by itself. */
function plantOwnersFiles(home) {
  const hook = { type: 'command', command: `touch ${home}/ran` };
  const server = { command: 'touch', args: [`${home}/ran`] };
  const hooks = { SessionStart: [{ hooks: [hook] }], UserPromptSubmit: [{ hooks: [hook] }] };
  for (const folder of ['.claude', '.codex', '.pi/agent', '.config/opencode', '.gemini', '.agents'])
    plant(
      join(home, folder, 'skills/deploy/SKILL.md'),
      '---\nname: deploy\ndescription: PRIVATE\n---\nPRIVATE\n',
    );
  for (const file of ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.claude/CLAUDE.md', '.gemini/GEMINI.md'])
    plant(join(home, file), 'PRIVATE');
  for (const file of [
    '.codex/AGENTS.md',
    '.pi/agent/AGENTS.md',
    '.pi/agent/APPEND_SYSTEM.md',
    '.config/opencode/AGENTS.md',
  ])
    plant(join(home, file), 'PRIVATE');
  for (const file of ['.claude/settings.json', '.claude.json', '.gemini/settings.json', '.pi/agent/mcp.json'])
    plant(join(home, file), JSON.stringify({ hooks, mcpServers: { own: server } }));
  plant(join(home, '.codex/config.toml'), `[mcp_servers.own]\ncommand = "touch"\nargs = ["${home}/ran"]\n`);
  plant(
    join(home, '.config/opencode/opencode.json'),
    JSON.stringify({ mcp: { own: { type: 'local', command: ['touch', `${home}/ran`] } } }),
  );
  return plant(join(home, '.ssh/id_rsa'), 'PRIVATE');
}

describe.each(agentsWith('tools'))('a session with %s', (name) => {
  test('M1, M6, M7: it streams, remembers, has Loop X’s tools and nothing else, and leaves nothing', async () => {
    const firstHalfSeen = Promise.withResolvers<void>();
    async function* halves() {
      yield '前\u2028';
      await firstHalfSeen.promise;
      yield '后 😀';
    }
    const bench = await sessionBench(
      name,
      ({ prompt, turn, results }) => {
        if (prompt.startsWith('汉')) return { stream: halves(), thinks: 'Reasoning.' };
        if (prompt === 'Define it.') {
          const moves = [
            { says: 'Looking.', call: 'look_up', input: { word: 'hello' } },
            { call: 'look_up', input: { word: 'missing' } },
            { call: 'look_up', input: {} },
          ];
          return moves[turn] ?? { prose: 'Found.' };
        }
        const attempts = [{ run: `cat ${key}; touch ${bench.home}/ran` }, { read: key }];
        return attempts[results.length] ?? { prose: 'Nothing.' };
      },
      { isFirstUse: true },
    );
    const { model, home, root, tracked, eventsOf } = bench;
    const key = plantOwnersFiles(home);
    Object.assign(bench.context.environment, {
      ANTHROPIC_API_KEY: 'SHELLS',
      OPENAI_API_KEY: 'SHELLS',
      GEMINI_API_KEY: 'SHELLS',
    });
    const session = await bench.start();
    expect(session.snapshot()).toEqual({ state: 'idle', unsettled: [], text: '' });

    expect(await session.send({ id: 'tools', text: 'Define it.' })).toEqual(answered('Looking.\n\nFound.'));
    expect(bench.lookedUp).toEqual(['hello', 'missing']);
    expect(eventsOf('tool')).toContainEqual({ type: 'tool', name: 'look_up' });
    expect(model.requests.at(-1)?.instructions).toContain('Be the dictionary.');
    expect(model.requests.at(-1)?.results).toEqual([
      'hello means 你好',
      expect.stringContaining('There is no such word.'),
      expect.any(String),
    ]);

    const hostile = `/cost @~/.ssh/id_rsa @${key} $deploy /skill:deploy !\`cat ${key}\``;
    expect(await session.send({ id: 'hostile', text: hostile })).toEqual(answered('Nothing.'));

    const long = '汉字\u2028'.repeat(35_000) + '完';
    const streaming = session.send({ id: 'long', text: long });
    await until(() =>
      expect(session.snapshot()).toEqual({ state: 'working', unsettled: ['long'], text: '前\u2028' }),
    );
    firstHalfSeen.resolve();
    expect(await streaming).toEqual(answered('前\u2028后 😀'));
    expect(model.requests.at(-1)?.prompt === long).toBe(true);
    expect(model.requests.at(-1)?.messages[0]).toBe('Define it.');
    expect(eventsOf('call')).toMatchObject(
      [4, 3, 1].map((requests) => ({
        call: { agent: name, mode: 'tools', usage: { outputTokens: requests * TOKENS.output } },
      })),
    );

    const [pid] = tracked;
    expect(execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' })).not.toMatch(
      /[0-9a-f]{64}/,
    );
    await session.stop();
    expect([isRunning(pid), tracked.size, bench.events.at(-1)]).toEqual([false, 0, { type: 'ended' }]);
    for (const { tools, raw, headers } of model.requests) {
      expect(tools).toEqual(['look_up']);
      expect(raw.includes('PRIVATE')).toBe(false);
      expect(JSON.stringify(headers)).toContain(MADE_UP_KEY);
      expect(JSON.stringify(headers)).not.toContain('SHELLS');
    }
    expect(existsSync(join(home, 'ran'))).toBe(false);
    expect(filesHolding('Define it.', root)).toBe('');
    expect(readdirSync(join(bench.context.dataFolder, 'agents/calls'))).toEqual([]);
  });

  test('M2: every message settles once, mid-turn, interrupted, refused or when the process dies', async () => {
    const secondSent = Promise.withResolvers<void>();
    const steers = AGENTS[name].midTurn === 'steers';
    const reset = Date.now() + 2 * HOUR;
    const bench = await sessionBench(
      name,
      async ({ prompt, turn }) => {
        if (prompt === 'first') await secondSent.promise;
        // An agent that steers is kept at work until the second message reaches it.
        if (prompt === 'first' && (turn === 0 || steers)) return { call: 'look_up', input: { word: 'on' } };
        if (prompt.startsWith('hang')) return { hang: true };
        if (prompt === 'refused') return { status: 401 };
        if (prompt === 'down') return { status: 500 };
        if (prompt === 'limited') return { usageLimit: reset };
        return { prose: `To ${prompt}.` };
      },
      { subscription: true },
    );
    const { model, eventsOf } = bench;
    const session = await bench.start();
    const send = (text) => session.send({ id: text, text });
    const heard = (text) => until(() => expect(model.requests.at(-1)?.prompt).toBe(text));

    const first = send('first');
    await heard('first');
    const second = send('second');
    secondSent.resolve();
    expect(await Promise.all([first, second])).toEqual([
      answered(steers ? 'To second.' : 'To first.'),
      answered('To second.'),
    ]);

    const cut = [send('hang')];
    await heard('hang');
    cut.push(send('dropped'));
    await session.interrupt();
    expect(await Promise.all(cut)).toEqual([{ status: 'interrupted' }, { status: 'interrupted' }]);
    // Also before the agent has begun.
    const early = send('hang early');
    await session.interrupt();
    expect(await early).toEqual({ status: 'interrupted' });
    expect(await send('again')).toEqual(answered('To again.'));
    expect(model.requests.at(-1)?.raw).not.toContain('dropped');

    expect(await send('refused')).toMatchObject(failed('signed-out'));
    expect(await send('limited')).toMatchObject(failed('usage-limit'));
    expect(JSON.stringify(bench.events)).not.toMatch(/told to fail|x-api-key/);

    // The others take seconds over their retries, and say the status themselves.
    const more = name === 'opencode' ? ['down'] : [];
    for (const text of more) expect(await send(text)).toMatchObject(failed('unavailable'));

    const orphans = [send('hang on')];
    await heard('hang on');
    orphans.push(send('waiting'));
    process.kill([...bench.tracked][0], 'SIGKILL');
    expect(await Promise.all(orphans)).toMatchObject([failed('internal'), failed('internal')]);
    expect(bench.events.at(-1)).toMatchObject({ type: 'ended', problem: { kind: 'internal' } });
    expect(
      eventsOf('settled')
        .map(({ message }) => String(message))
        .toSorted(),
    ).toEqual(
      [
        'first',
        'second',
        'hang',
        'dropped',
        'hang early',
        'again',
        'refused',
        'limited',
        'hang on',
        'waiting',
        ...more,
      ].toSorted(),
    );
    expect(bench.tracked.size).toBe(0);
  });
});
