import { expect, test } from 'vitest';
import { engineWithLoop } from '../testing/engine.ts';
import { answer, issue } from '../testing/worker.ts';

test('a question runs while all is paused, tells no channel, and keeps its agent on a retry', async () => {
  const app = await engineWithLoop();
  const jobs = [];
  app.world.issues = [issue(1)];
  app.world.work = async (_item, _worker, job) => {
    jobs.push(job);
    return { outcome: jobs.length === 1 ? 'failed' : answer().outcome, summary: 'It ended.' };
  };
  await app.api('pause', {});

  const asked = await app.api('run.research', { question: ' Why is it so? ', agent: 'codex' });
  expect(await app.api('run.wait', asked)).toMatchObject({ status: 'failed', question: 'Why is it so?' });
  const again = await app.api('run.wait', await app.api('run.retry', asked));
  expect(again).toMatchObject({ status: 'done', reason: 'It ended.' });

  const job = { question: 'Why is it so?', agent: 'codex', loop: { kind: 'topics' } };
  expect(jobs).toMatchObject([job, job]);
  expect(app.world.digests()).toEqual([]);
  expect(await app.api('run.list', { search: 'why' })).toHaveLength(2);
});

test('a question cannot use an account that does not search, and no loop can take its id', async () => {
  const app = await engineWithLoop();
  await expect(app.api('run.research', { question: 'Why?', agent: 'claude', use: ['code'] })).rejects.toThrow(
    'does not offer “Web search”',
  );
  const settings = { topics: [{ name: 'Rust', notable: 'Releases.' }] };
  await expect(app.api('loop.add', { id: 'One-Off-Research', kind: 'topics', settings })).rejects.toThrow(
    'Choose another id',
  );
});
