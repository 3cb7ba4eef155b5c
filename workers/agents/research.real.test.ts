import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAIN_AGENTS } from '../../core/agents.ts';
import { bench, DONE, inTurn, plant } from './testing/bench.ts';

const RESEARCH = { access: { mode: 'research' } };
const PAGE = { title: 'Release notes', url: 'https://news.example/notes' };
const SEARCH_TOOL = { claude: 'WebSearch', codex: 'web_search' };

describe.each(MAIN_AGENTS)('%s, research', (name) => {
  test('has web search and no other tool, and reports each query with what the CLI shows of it', async () => {
    const { ask, model, calls, steps, root } = await bench(name, () => ({
      ...DONE,
      searches: [
        { query: 'release notes', found: [PAGE] },
        { query: 'nothing at all', found: [] },
        { query: 'while it is down', found: 'unavailable' },
      ],
    }));
    const searches = {};
    const onSearch = ({ query, results }) => (searches[query] = results);
    expect(await ask({ ...RESEARCH, prompt: 'A rare sentence.', onSearch })).toEqual(DONE.answer);

    expect(model.requests.map(({ tools }) => tools)).toEqual([[SEARCH_TOOL[name]]]);
    expect(searches).toEqual(
      name === 'claude'
        ? { 'release notes': [PAGE], 'nothing at all': [], 'while it is down': 'failed' }
        : { 'release notes': 'hidden', 'nothing at all': 'hidden', 'while it is down': 'hidden' },
    );
    expect(steps).toContainEqual({ kind: 'searches', text: 'release notes' });
    expect(calls).toMatchObject([{ mode: 'research' }]);
    expect(spawnSync('grep', ['-rl', 'A rare sentence', root]).status).toBe(1);
  });

  test('M7: outside text pulls in no file, and a call to a shell does nothing', async () => {
    const { ask, model, home, root } = await bench(name, (now) =>
      inTurn([{ run: `touch ${root}/ran` }])(now),
    );
    const notes = plant(join(home, 'notes.txt'), 'CANARY notes');
    await ask({ ...RESEARCH, prompt: `/cost @${notes}` });
    expect(model.requests).toHaveLength(2);
    expect(model.requests.map(({ raw }) => raw).join()).not.toContain('CANARY');
    expect(existsSync(`${root}/ran`)).toBe(false);
  });

  test.each([
    [
      'an extra tool',
      'were turned off',
      /^WebSearch$/,
      'WebSearch,WebFetch',
      /^features.shell_tool=false$/,
      'tools.experimental_request_user_input.enabled=true',
    ],
    ['no search', 'has no web search', /^WebSearch$/, '', /^web_search=.*/, 'web_search="disabled"'],
  ])('a release that offers %s is refused before any model call', async (_, why, ...edits) => {
    const { ask, model, setup, root } = await bench(name, () => DONE);
    const [from, to] = name === 'claude' ? edits : edits.slice(2);
    const wrapper = `#!${process.execPath}
      const args = process.argv.slice(2).map((arg) => arg.replace(${from}, ${JSON.stringify(to)}));
      process.exit(require('child_process').spawnSync(${JSON.stringify(setup.path)}, args, { stdio: 'inherit' }).status);`;
    setup.path = plant(join(root, 'drifted.cjs'), wrapper, 0o755);
    await expect(ask(RESEARCH)).rejects.toThrow(why);
    expect(model.requests).toEqual([]);
  });
});
