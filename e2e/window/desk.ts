import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { MAIN_AGENTS } from '../../core/agents.ts';
import { createScratch, launchApp } from '../harness/index.ts';
import { addSampleProject, SAMPLE_TEST_COMMAND, sampleScript } from '../harness/sample-job.ts';
import { startGitLab } from '../stand-ins/gitlab/index.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { startSlack } from '../stand-ins/slack.ts';

export { expect, test };

/** For a step that waits on a whole run. */
export const WHOLE_RUN = { timeout: 340_000 };

/** The real app and its window, with stand-ins for GitLab, Slack and the model. */
async function openDesk({ welcomed, script, env }) {
  const scratch = await createScratch();
  Object.assign(scratch.env, env);
  const [model, gitlab, slack] = await Promise.all([startScriptedModel(script), startGitLab(), startSlack()]);
  scratch.defer(() => Promise.all([model.close(), gitlab.stop(), slack.stop()]));
  const app = await launchApp(scratch);
  for (const name of MAIN_AGENTS) {
    await app.api('agent.set', {
      name,
      path: model.agentPath(name),
      env: model.agentEnv(name, { subscription: true }),
    });
  }
  if (welcomed) await app.api('app.configure', { welcomed });

  const page = await app.window();
  const errors = watchErrors(page);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  // Once more, so that whatever goes wrong while it loads is seen too.
  await page.reload();

  return {
    scratch,
    app,
    page,
    model,
    gitlab,
    slack,
    errors,
    /** Every issue costs a start of the real agent, so a test keeps only as many as it needs. */
    async addSample(issues = 4) {
      const project = await addSampleProject(gitlab);
      project.issues.splice(issues);
      return project;
    },

    async addLoop(loop = {}) {
      await app.api('account.add', {
        id: 'gitlab',
        type: 'gitlab',
        settings: { url: gitlab.url },
        secret: gitlab.token,
      });
      const settings = { projects: [{ project: 'team/tally', test: SAMPLE_TEST_COMMAND }] };
      // The schedule is far enough off that no slot falls inside a test.
      await app.api('loop.add', {
        id: 'issues',
        kind: 'issues',
        use: ['gitlab'],
        schedule: '0 0 29 2 *',
        writes: 'ask',
        settings,
        ...loop,
      });
    },
    run: async () => app.api('run.wait', await app.api('run.start', { loop: 'issues' })),

    async resize(width, height) {
      await app.electron.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
        [width, height],
      );
      await page.waitForFunction((wanted) => innerWidth === wanted, width);
    },
  };
}

/** One app for all of a file's tests, which run in order. Any error in the page fails its test. */
export function shareDesk({ welcomed = true, script = sampleScript, env = {} } = {}) {
  const desk = {} as Awaited<ReturnType<typeof openDesk>>;
  test.describe.configure({ mode: 'serial' });
  test.beforeAll(async () => void Object.assign(desk, await openDesk({ welcomed, script, env })));
  test.afterEach(() => expect(desk.errors.splice(0)).toEqual([]));
  test.afterAll(() => desk.scratch?.cleanUp());
  return desk;
}

/** Exceptions, and whatever the console calls an error, which includes all that the CSP refuses. */
export function watchErrors(page) {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  return errors;
}

export function button(scope, name) {
  return scope.getByRole('button', { name, exact: typeof name === 'string' });
}

export function heading(scope, name) {
  return scope.getByRole('heading', { name, exact: true }).first();
}

export async function goTo(page, screen) {
  await page.getByRole('navigation').getByRole('button', { name: screen }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(screen);
}

export async function seriousViolations(page) {
  // Axe's usual way opens a second page, which Electron cannot do.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** What is wider than its place, and so is cut off or scrolls sideways. */
export function overflowing(page) {
  return page.evaluate(() =>
    [...document.querySelectorAll('#root, .page, .scroller, .dialog, .dialog-body, .panel, .select-list')]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => `${element.className}: ${element.textContent.slice(0, 60)}`),
  );
}

/** Holds what is on show to axe and to the window's width, and keeps a picture of it with the results. */
export async function inspect(page, name) {
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  expect.soft(await seriousViolations(page), name).toEqual([]);
  expect.soft(await overflowing(page), name).toEqual([]);
}
