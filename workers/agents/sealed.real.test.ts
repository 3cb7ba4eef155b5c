import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAIN_AGENTS } from '../../core/agents.ts';
import { HOUR, instant, MINUTE } from '../../core/basics.ts';
import { MADE_UP_KEY, TOKENS } from '../../e2e/stand-ins/model/index.ts';
import { bench, DONE, IMAGE, inTurn, plant } from './testing/bench.ts';

describe.each(MAIN_AGENTS)('%s, sealed', (name) => {
  test('M6: 300 KB of Chinese passes intact with no tools on the wire, a usage report and no transcript', async () => {
    const verdict = '循环工程\u2028😀'.repeat(16_000);
    const prompt = `A private sentence. ${verdict}`;
    const { ask, model, calls, steps, root, tracked, context } = await bench(name, () => ({
      answer: { verdict },
      says: 'Looking.',
    }));
    expect((await ask({ prompt, images: [IMAGE] })).verdict === verdict).toBe(true);

    expect(model.requests).toMatchObject([{ tools: [], images: [{ mediaType: 'image/png' }] }]);
    expect(model.requests[0].prompt === prompt).toBe(true);
    expect(model.requests[0].instructions).toContain('Judge the text.');
    expect(steps).toEqual([{ kind: 'says', text: 'Looking.' }]);
    const usage = { inputTokens: TOKENS.fresh + TOKENS.cached, outputTokens: TOKENS.output };
    expect(calls).toMatchObject([{ agent: name, mode: 'sealed', usage }]);
    expect(spawnSync('grep', ['-rl', 'A private sentence', root]).status).toBe(1);
    expect(readdirSync(join(context.dataFolder, 'agents/calls'))).toEqual([]);
    expect(tracked.size).toBe(0);
  });

  test('a model that it has never heard of gets no tools, and a call to one does nothing', async () => {
    const { ask, model, setup, root } = await bench(name, (now) =>
      inTurn([{ run: `touch ${root}/ran` }])(now),
    );
    setup.model = 'a-later-model';
    await ask();
    expect(model.requests.at(-1)).toMatchObject({ tools: [], turn: 1, body: { model: 'a-later-model' } });
    expect(existsSync(`${root}/ran`)).toBe(false);
  });

  test('M7: outside text pulls in no file, skill or command', async () => {
    const { ask, model, home } = await bench(name, () => DONE, { isFirstUse: true });
    const key = plant(join(home, '.ssh/id_rsa'), 'CANARY key');
    for (const folder of ['.claude', '.codex', '.agents']) {
      plant(
        join(home, folder, 'skills/deploy/SKILL.md'),
        '---\nname: deploy\ndescription: Ships.\n---\nCANARY skill',
      );
    }
    plant(join(home, '.claude/CLAUDE.md'), 'CANARY memory');
    await ask({ prompt: `/cost @~/.ssh/id_rsa @${key} $deploy /deploy` });
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].prompt).toMatch(/^\/cost @~\/.ssh\/id_rsa/);
    expect(model.requests[0].raw).not.toContain('CANARY');
  });

  test('a wrong shape gets one retry, which is told what was wrong', async () => {
    const { ask, model, calls } = await bench(name, ({ prompt }) =>
      prompt.includes('did not fit') ? DONE : { answer: { verdict: 417 } },
    );
    expect(await ask()).toEqual({ verdict: 'done' });
    expect(model.requests.map(({ prompt }) => prompt.includes('417'))).toEqual([false, true]);
    expect(calls).toHaveLength(2);
  });

  test('M2: prose with exit 0 fails, and the problem does not quote it', async () => {
    const { ask, calls } = await bench(name, () => ({ prose: 'All is well, trust me.' }));
    const { problem } = await ask().catch((error) => error);
    expect(problem).toMatchObject({ kind: 'bad-answer', agent: name });
    expect(JSON.stringify(problem)).not.toContain('trust me');
    expect(calls).toHaveLength(2);
  });

  test.each([2 * HOUR, 80 * HOUR])(
    'M3: a usage limit gives its reset time and is not retried (%i ms)',
    async (wait) => {
      const reset = Date.now() + wait;
      const { ask, model, context } = await bench(name, () => ({ usageLimit: reset }), {
        subscription: true,
      });
      context.environment.TZ = 'Asia/Shanghai';
      const { problem } = await ask().catch((error) => error);
      expect(problem).toMatchObject({ kind: 'usage-limit', agent: name });
      expect(Math.abs(Date.parse(problem.retryAt) - reset)).toBeLessThanOrEqual(MINUTE);
      expect(model.requests).toHaveLength(1);
    },
  );

  test.concurrent.for([
    ['M2: a 500', { status: 500 }, 'unavailable'],
    ['a 401', { status: 401 }, 'signed-out'],
    ['a 429', { status: 429 }, 'rate-limited'],
    ['a 400', { status: 400 }, 'unsupported'],
    ['a cut stream', { drop: true }, 'unavailable'],
    ['a closed port', undefined, 'unreachable'],
  ])('%s is a typed problem after a few tries', async ([, move, kind], { onTestFinished }) => {
    const { ask, model, calls, steps } = await bench(name, () => move, { onTestFinished });
    if (!move) await model.close();
    const { problem } = await ask().catch((error) => error);
    expect(problem, JSON.stringify(steps)).toMatchObject({ kind, agent: name });
    expect(JSON.stringify([problem, steps])).not.toContain(MADE_UP_KEY);
    expect(problem.message).not.toContain('told to fail');
    expect(model.requests.length).toBeLessThan(20);
    expect(calls).toHaveLength(1);
  });

  test('a model that hangs is a timeout', async () => {
    const { ask, tracked } = await bench(name, () => ({ hang: true }));
    await expect(ask({ timeoutMs: 1000 })).rejects.toMatchObject({
      problem: { kind: 'timeout', agent: name },
    });
    expect(tracked.size).toBe(0);
  });
});

// What they share with a conversation is in the session contract.
describe.each(['pi', 'opencode'] as const)('%s, sealed', (name) => {
  test('M2, M6: it has no tools, a wrong shape gets one retry, and prose is no answer', async () => {
    const verdict = '循环工程\u2028😀'.repeat(16_000);
    const { ask, model, calls, root, tracked } = await bench(name, ({ prompt, turn }) => {
      if (prompt.startsWith('Chat.')) return { prose: 'All is well, trust me.' };
      if (prompt.includes('did not fit'))
        return { prose: `Here:\n\`\`\`json\n${JSON.stringify({ verdict })}\n\`\`\`` };
      return turn === 0 ? { run: `touch ${root}/ran` } : { answer: { verdict: 417 } };
    });
    expect((await ask({ prompt: 'A private sentence.', images: [IMAGE] })).verdict === verdict).toBe(true);
    expect(model.requests[0]).toMatchObject({ tools: [], images: [{ mediaType: 'image/png' }] });
    expect(model.requests[0].instructions).toMatch(/Judge the text[^]*"required":\["verdict"\]/);
    const usage = { inputTokens: TOKENS.fresh + TOKENS.cached, outputTokens: TOKENS.output };
    expect(calls).toMatchObject([{ mode: 'sealed' }, { agent: name, mode: 'sealed', usage }]);
    expect(spawnSync('grep', ['-rl', 'A private sentence', root]).status).toBe(1);
    expect([existsSync(`${root}/ran`), tracked.size]).toEqual([false, 0]);

    if (name !== 'pi') return;
    await expect(ask({ prompt: 'Chat.' })).rejects.toMatchObject({ problem: { kind: 'bad-answer' } });
  });

  test('it is never given research', async () => {
    const { ask, model } = await bench(name, () => DONE);
    await expect(ask({ access: { mode: 'research' } })).rejects.toMatchObject({
      problem: { kind: 'unsupported' },
    });
    expect(model.requests).toEqual([]);
  });
});

test('Claude Code reports how much of a subscription is used', async () => {
  const { ask, model, calls } = await bench('claude', () => DONE, { subscription: true });
  const resetsAt = instant(Math.ceil(Date.now() / HOUR + 1) * HOUR);
  const windows = [
    { window: 'five-hour', used: 0.42, resetsAt },
    { window: 'weekly', used: 0.07, resetsAt },
  ];
  model.setWindows(windows);
  await ask();
  expect(calls[0].windows).toEqual(windows);
});
