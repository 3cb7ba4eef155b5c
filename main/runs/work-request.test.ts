import { expect, test } from 'vitest';
import { MINUTE } from '../../core/basics.ts';
import { engineWithLoop } from '../testing/engine.ts';
import { answer, issue } from '../testing/worker.ts';

test('a request that was cut off and then paused is still the work of the run that takes over', async () => {
  const app = await engineWithLoop({ schedule: '0 0 29 2 *' });
  const request = {
    key: 'chat/1',
    project: { path: '' },
    title: 'Fix it',
    text: '',
    origin: { reference: 'chat' },
  };
  const given = [];
  app.world.issues = [issue(1, { key: request.key })];
  app.world.discover = async (_worker, job) => {
    if (given.push(job.request) === 2) await app.api('pause', {});
  };
  app.world.work = (_item, worker) => (given.length === 1 ? worker.die() : answer());
  await app.api('run.request', { request, loop: 'issues' });
  await app.pass(MINUTE);
  await app.api('resume', {});
  await app.pass(MINUTE);
  expect(given).toEqual([request, request, request]);
});
