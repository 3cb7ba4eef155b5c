import { join } from 'node:path';
import { loopx } from '../harness/index.ts';
import { SAMPLE_TEST_COMMAND, sampleScript, useScriptedAgent } from '../harness/sample-job.ts';
import { expect, test } from '../harness/test.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { startSlack } from '../stand-ins/slack.ts';
import { addLocalAccount, commandIn, jsonIn } from './command.ts';

const having = expect.objectContaining;

test('accounts and loops are added, changed, paused and removed', async ({ scratch }) => {
  const json = jsonIn(scratch);
  expect(await json('status')).toMatchObject({ pid: expect.any(Number), paused: false, loops: [] });
  expect(await json('account types')).toContainEqual(
    having({ type: 'local', capabilities: expect.arrayContaining(['issues']) }),
  );
  expect(await json('loop kinds')).toContainEqual(having({ kind: 'issues', needs: ['issues', 'code'] }));

  await addLocalAccount(scratch);
  expect(await json('account list')).toMatchObject([
    { id: 'tally', settings: { path: join(scratch.home, 'tally') } },
  ]);
  expect(await json('account test tally')).toMatchObject({ ok: true });
  expect(await json('account peek tally')).toEqual({
    items: Array(4).fill(having({ title: expect.any(String) })),
    errors: [],
  });

  const added = await json(
    'loop add issues work --use tally --tz America/New_York --set test=make --daily-items 5',
    {
      more: ['--schedule', '30 1 * * *'],
    },
  );
  expect(added).toMatchObject({ writes: 'act', paused: false, settings: { projects: [{ test: 'make' }] } });
  expect(await json('loop next work --from 2026-10-31T12:00:00Z --count 2')).toEqual([
    '2026-11-01T05:30:00.000Z',
    '2026-11-02T06:30:00.000Z',
  ]);

  const changed = await json('loop set work --writes ask --set lint=just --daily-items=');
  expect(changed).toMatchObject({
    writes: 'ask',
    use: ['tally'],
    schedule: '30 1 * * *',
    tz: 'America/New_York',
  });
  expect(changed.settings.projects).toMatchObject([{ test: 'make', lint: 'just' }]);
  expect(changed.dailyItems).toBeUndefined();

  expect(await json('pause work --for 2h')).toMatchObject({
    paused: false,
    loops: [{ paused: true, pausedUntil: expect.any(String) }],
  });
  expect(await json('pause')).toMatchObject({ paused: true });
  expect(await json('resume')).toMatchObject({ paused: false });

  expect((await json('account remove tally', { status: 1 })).error.message).toContain('work');
  await json('loop remove work');
  await json('account remove tally');
  expect((await json('run work', { status: 1 })).error.kind).toBe('not-found');
});

test('a rehearsal is read, edited and approved from the terminal', async ({ scratch }) => {
  test.slow();
  const json = jsonIn(scratch);
  const model = await startScriptedModel(sampleScript);
  scratch.defer(() => model.close());
  await useScriptedAgent(commandIn(scratch), model, 'claude');
  expect(await json('agent list')).toContainEqual(
    having({ name: 'claude', installed: true, signedIn: true, modes: expect.arrayContaining(['full']) }),
  );

  const outcomes = ['fixed', 'answered'];
  await addLocalAccount(scratch, outcomes);
  await json('loop add issues work --use tally');
  const suggested = await json('project suggest work');
  await json('loop set work', { more: ['--set', `test=${suggested.test}`] });
  expect(await json('project test work')).toMatchObject({ ok: true, checks: [{ name: 'test' }] });
  expect(await json('project test work --set test=false', { status: 1 })).toMatchObject({ ok: false });

  await json('loop set work', { more: ['--set', `test=${SAMPLE_TEST_COMMAND}`] });
  const watched = await loopx(scratch, ['run', 'work', '--rehearse']);
  expect(watched).toMatchObject({ status: 0, stdout: expect.stringContaining('loopx review list') });
  expect(watched.stderr).toContain('with the change, test passed');

  const [{ id }] = await json('runs list');
  expect(await json(`runs show ${id}`)).toMatchObject({
    status: 'done',
    items: outcomes.map((outcome) => ({ key: expect.any(String), outcome })),
  });
  expect(await json(`runs receipt ${id}`)).toMatchObject({ written: [] });
  expect(await json(`runs timeline ${id}`)).toContainEqual(having({ event: having({ type: 'agent-call' }) }));
  expect(await json('usage')).toMatchObject({ days: [{ loop: 'work', runs: 1 }] });

  const cards: { id: string; item: { outcome: string } }[] = await json('review list');
  const [fixed, answered] = outcomes.map((outcome) => cards.find(({ item }) => item.outcome === outcome)?.id);
  expect((await loopx(scratch, ['review', 'show', `${fixed}`])).stdout).toContain('diff --git');
  await json(`review edit ${answered} --body -`, { input: 'In my own words.\r\n' });
  expect(await json(`review approve ${answered}`)).toMatchObject({
    status: 'done',
    effects: [{ effect: { body: expect.stringContaining('In my own words.') } }],
  });
  await json(`review reject ${fixed}`);
  expect(await json('review list')).not.toContainEqual(having({ id: fixed }));
});

test('notify exits 0 when the message went out, and 3 when it has to wait', async ({ scratch }) => {
  const json = jsonIn(scratch);
  const slack = await startSlack();
  scratch.defer(() => slack.stop());
  const added = await json('account add slack-webhook chat --secret-stdin', {
    input: `\ufeff${slack.url}\r\n`,
  });
  expect(JSON.stringify(added)).not.toContain(new URL(slack.url).pathname);

  expect(await json('notify chat 你好')).toMatchObject({ status: 'done' });
  expect(slack.messages).toMatchObject([{ text: expect.stringContaining('你好') }]);
  await slack.goOffline();
  expect((await json('notify chat again', { status: 3 })).problem.kind).toBe('unreachable');
});

test('settings and instructions are kept, and the browser tab gives a link', async ({ scratch }) => {
  const json = jsonIn(scratch);
  await json('settings set reservePercent=30 quietHours=22:00-07:00');
  await json('instructions set -', { input: 'Write short sentences.\n' });
  await json('quit');

  expect((await json('settings')).preferences).toMatchObject({
    reservePercent: 30,
    quietHours: { from: '22:00' },
    browserTab: false,
  });
  expect((await json('instructions')).text).toContain('Write short sentences.');
  expect((await json('browser')).url).toMatch(/^http:\/\/127\.0\.0\.1:8420\/#sign-in=/);
});
