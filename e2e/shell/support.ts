import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { api, launchApp, readMain, type App, type Scratch } from '../harness/index.ts';
import { createSampleRepository, SAMPLE_TEST_COMMAND } from '../harness/sample-job.ts';

/** A loop named Tally on a local copy of the sample project, with one issue. No slot of it comes up during a test. */
export async function addLoop(scratch: Scratch): Promise<void> {
  const path = join(scratch.folder, 'tally');
  await createSampleRepository(path, ['asked']);
  await api(scratch)('account.add', { id: 'tally', type: 'local', settings: { path } });
  await api(scratch)('loop.add', {
    id: 'tally',
    kind: 'issues',
    name: 'Tally',
    use: ['tally'],
    schedule: '0 3 29 2 *',
    settings: { projects: [{ test: SAMPLE_TEST_COMMAND }] },
  });
}

/** Hidden, and past the first-run guide. */
export async function launchWelcomed(scratch: Scratch): Promise<App> {
  const app = await launchApp(scratch, { hidden: true });
  await app.api('app.configure', { welcomed: true });
  return app;
}

export function windowCount(app: App): Promise<number> {
  return readMain(() => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length));
}

export async function closeWindow(app: App): Promise<void> {
  const closed = (await app.window()).waitForEvent('close');
  await readMain(() =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.close()),
  );
  await closed;
}

export function currentScreen(page: Page) {
  return page.getByRole('navigation', { name: 'Screens' }).locator('[aria-current="page"]');
}
