import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { damageTable } from '../../main/backups/testing/harm.ts';
import { launchApp, loopx, startApp } from '../harness/index.ts';
import { concludes } from '../harness/sample-script.ts';
import { expect, test } from '../harness/test.ts';
import { outcomes, setStage } from '../job/stage.ts';
import { goTo, inspect } from '../window/desk.ts';

test('a damaged ledger is told of and restored, from the command, the dialog and Settings, and nothing is posted twice', async ({
  scratch,
}) => {
  const command = (...args) => loopx(scratch, args);
  async function damage() {
    await scratch.quitApp();
    const file = await open(join(scratch.dataFolder, 'ledger.db'), 'r+');
    await file.write(Buffer.alloc(8192, 0xa5), 0, 8192, 0);
    await file.close();
  }

  await startApp(scratch);
  const stage = await setStage(scratch);
  scratch.defer(stage.strike);
  const writes = () =>
    stage.gitlab.requests.filter(({ method, path }) => method !== 'GET' && path.includes('/issues/'));
  const project = await stage.addProject();
  project.addIssue({ title: 'How do I split a bill?' });
  stage.fixerPlays([concludes({ outcome: 'answered', reply: 'With split().' })]);
  await stage.addLoop({ writes: 'ask', project: { test: '' } });
  expect(outcomes(await stage.run())).toEqual(['answered']);
  const { json: backup } = await command('backup', 'now', '--json');
  const [card] = await stage.cards();
  await stage.call('review.approve', card);
  const written = writes().length;
  expect(written).toBeGreaterThan(0);

  await test.step('the command', async () => {
    await damage();
    const status = await command('status');
    expect(status).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/is damaged[^]*backup restore/),
    });
    expect((await command('backup', 'list')).stdout).toContain(backup.id);
    const { json: restored } = await command('backup', 'restore', '--json');
    expect(await readdir(restored.keptIn)).toContain('ledger.db');
    expect((await command('status', '--json')).json).toMatchObject({ paused: true });

    expect(await stage.call('review.approve', card)).toMatchObject({ status: 'done' });
    expect(writes()).toHaveLength(written);
    await stage.run();
    await expect.poll(async () => (await stage.cards()).map(({ kind }) => kind)).toEqual(['undelivered']);
    expect(stage.slack.messages).toHaveLength(1);
  });

  await damage();
  const app = await launchApp(scratch);
  const page = await app.window();
  const shown = (text) => expect(page.getByRole('main').getByText(text).first()).toBeVisible();

  await test.step('the dialog', async () => {
    await shown('is damaged');
    await inspect(page, 'damaged');
    expect((await app.seen()).notifications).toMatchObject([{ title: 'Loop X has stopped working' }]);
    await page.getByRole('button', { name: 'Open storage' }).click();
    await expect(page.getByRole('button', { name: 'Restore…' })).toBeVisible();
    await inspect(page, 'damaged-storage');
    await goTo(page, 'Today');
    await app.answerDialog('Restore');
    await shown('went back to its backup');
    await inspect(page, 'restored');
  });

  await test.step('damage in mid-run', async () => {
    project.addIssue({ title: 'How do I add a tip?' });
    expect(await command('loop', 'set', stage.id, '--writes', 'act')).toMatchObject({ status: 0 });
    stage.script(() => {
      const db = new Sqlite(join(scratch.dataFolder, 'ledger.db'));
      damageTable(db, 'effects');
      db.close();
      return concludes({ outcome: 'answered', reply: 'With tip().' });
    });
    await app.api('run.start', { loop: stage.id });
    await expect
      .poll(
        async () =>
          (await app.seen()).notifications.filter(({ title }) => title === 'Loop X has stopped working'),
        { timeout: 60_000 },
      )
      .toHaveLength(2);
    await shown('is damaged');
    expect(writes()).toHaveLength(written);
    expect(await command('backup', 'restore')).toMatchObject({ status: 0 });
    await shown('went back to its backup');
  });

  await test.step('Settings', async () => {
    await app.api('resume', {});
    await goTo(page, 'Settings');
    await page.getByRole('tab', { name: 'Storage' }).click();
    await page.getByRole('button', { name: 'Back up now' }).click();
    await expect(page.getByRole('button', { name: 'Restore…' })).toHaveCount(2);
    await app.api('app.configure', { appearance: 'dark', language: 'zh-CN' });
    await page.getByRole('button', { name: '恢复…' }).first().click();
    await inspect(page, 'confirm');
    await page.getByRole('dialog').getByRole('button', { name: '恢复' }).click();
    await shown('一切均已暂停');
  });
});
