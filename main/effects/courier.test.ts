import { expect, test } from 'vitest';
import { MINUTE } from '../../core/basics.ts';
import { settle, testEngine } from '../testing/engine.ts';
import { issue } from '../testing/worker.ts';

/** An inbox loop with one message for each of these mailboxes. */
async function inbox(mailboxes: string[], loop = {}) {
  const app = await testEngine();
  const use = [...new Set(mailboxes)];
  for (const id of use) {
    const settings = { address: `${id}@example.com`, host: 'mail.example' };
    await app.api('account.add', { id, type: 'imap', settings, secret: `the password of ${id}` });
  }
  await app.api('loop.add', { id: 'inbox', kind: 'inbox', use, schedule: '0 0 29 2 *', ...loop });
  app.world.issues = mailboxes.map((_, number) => issue(number));
  app.world.work = ({ key }) => ({
    outcome: 'labelled',
    summary: 'Sorted.',
    proposals: [
      {
        role: 'label',
        account: mailboxes[Number(key.split('#')[1])],
        effect: { kind: 'mail.label', message: key, label: 'Loop/FYI' },
      },
    ],
  });
  return app;
}

const statuses = ({ items }) => items.map(({ effects }) => effects[0].status);
const alive = (app) => app.workers.filter((worker) => worker.isAlive());

test('one worker a mailbox writes a run’s labels, each journalled first, and ends with the run', async () => {
  const app = await inbox(['work', 'work', 'work', 'home', 'home']);
  const journalled = [];
  app.world.write = async (_deed, store) => {
    const [run] = await app.runs();
    journalled.push(statuses(await app.api('run.show', run)).at(-1));
    store();
  };
  expect(statuses(await app.run('inbox'))).toEqual(Array(5).fill('done'));
  expect(journalled).toEqual(Array(5).fill('started'));
  expect(app.jobs('effects.perform').map(({ briefing }) => briefing.grant)).toMatchObject([
    { accounts: [{ id: 'work' }], effects: ['mail.label'] },
    { accounts: [{ id: 'home' }], effects: ['mail.label'] },
  ]);
  expect(alive(app)).toEqual([]);
});

test('approved labels share a worker too', async () => {
  const app = await inbox(['work', 'work', 'work'], { writes: 'rehearse' });
  await app.run('inbox');
  const [card] = await app.api('review.list', {});
  expect((await app.api('review.approve', card)).message).toBe('Labelled 3 messages.');
  await settle();
  expect([app.jobs('effects.perform').length, alive(app)]).toEqual([1, []]);
});

test('rejected labels start no worker, and their run no longer says that they are held', async () => {
  const app = await inbox(['work', 'work'], { writes: 'rehearse' });
  const { id, reason } = await app.run('inbox');
  expect(reason).toContain('2 are held');
  await app.api('review.reject', (await app.api('review.list', {}))[0]);
  const run = await app.api('run.show', { id });
  expect([run.reason, ...statuses(run)]).toEqual(['Handled 2 items.', 'rejected', 'rejected']);
  expect([await app.api('review.list', {}), app.jobs('effects.perform')]).toEqual([[], []]);
});

test.each(['while it writes', 'while it waits'])(
  'a worker that dies %s loses and doubles none',
  async (when) => {
    const app = await inbox(['work', 'work', 'work']);
    const { work } = app.world;
    const die = () => app.jobs('effects.perform')[0].die();
    app.world.work = (item) => {
      if (when === 'while it waits' && item.key === 'app#1') void die();
      return work(item);
    };
    app.world.write = (_deed, store) => store() === 2 && when === 'while it writes' && die();
    const { id } = await app.run('inbox');
    await app.pass(5 * MINUTE);
    expect(statuses(await app.api('run.show', { id }))).toEqual(['done', 'done', 'done']);
    expect(app.world.written).toHaveLength(3);
    expect(alive(app)).toEqual([]);
  },
);

test('a waiting worker may ask for nothing, and its wait is not timed', async () => {
  const app = await inbox(['work', 'work']);
  const { work } = app.world;
  const slowModel = Promise.withResolvers();
  app.world.work = async (item) => (item.key === 'app#1' && (await slowModel.promise), work(item));
  const run = app.run('inbox');
  await app.pass(11 * MINUTE);
  await expect(app.jobs('effects.perform')[0].host('secret', { account: 'work' })).rejects.toThrow(
    'no method',
  );
  slowModel.resolve();
  expect(statuses(await run)).toEqual(['done', 'done']);
  expect(app.jobs('effects.perform')).toHaveLength(1);
});
