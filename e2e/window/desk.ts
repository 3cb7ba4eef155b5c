import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { createScratch, launchApp } from '../harness/index.ts';
import {
  addSampleProject,
  SAMPLE_TEST_COMMAND,
  sampleScript,
  useScriptedAgents,
} from '../harness/sample-job.ts';
import { startGitLab } from '../stand-ins/gitlab/index.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { startSlack } from '../stand-ins/slack.ts';

export { expect, test };

const AXE = new URL(import.meta.resolve('axe-core/axe.min.js'));

/** For a step that waits on a whole run. */
export const WHOLE_RUN = { timeout: 340_000 };

/** The real app and its window, with stand-ins for GitLab, Slack and the model. */
async function openDesk({ welcomed, script, env }) {
  const scratch = await createScratch();
  Object.assign(scratch.env, env);
  const [model, gitlab, slack] = await Promise.all([startScriptedModel(script), startGitLab(), startSlack()]);
  scratch.defer(() => Promise.all([model.close(), gitlab.stop(), slack.stop()]));
  // The window opens last, or it would look at each agent before it is set up, and again after.
  const app = await launchApp(scratch, { hidden: true });
  await useScriptedAgents(scratch, model, { subscription: true });
  if (welcomed) await app.api('app.configure', { welcomed });
  await app.api('app.open', {});

  const page = await app.window();
  const errors = await watchErrors(page);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.locator('#root > *').first().waitFor();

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

/** Exceptions, and whatever the console calls an error, such as all that the CSP refuses, since the page began to load. */
export async function watchErrors(page) {
  const errors: string[] = [];
  const noteError = (error) => errors.push(String(error));
  const noteMessage = (message) => message.type() === 'error' && errors.push(message.text());
  page.on('pageerror', noteError).on('console', noteMessage);
  (await page.pageErrors()).forEach(noteError);
  (await page.consoleMessages()).forEach(noteMessage);
  return errors;
}

export function button(scope, name) {
  return scope.getByRole('button', { name, exact: typeof name === 'string' });
}

export function heading(scope, name) {
  return scope.getByRole('heading', { name, exact: true }).first();
}

/** In place of the suggested commands, each of which starts npm for every check. */
export async function useQuickChecks(form) {
  // Not left empty, where a suggestion that is still on its way would fill it again.
  await form.getByLabel('Set-up command').fill('true');
  await form.getByLabel('Test command').fill(SAMPLE_TEST_COMMAND);
}

export async function goTo(page, screen) {
  await page.getByRole('navigation').getByRole('button', { name: screen }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(screen);
}

export async function seriousViolations(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(await readFile(AXE, 'utf8'));
  // Describing every element that passes would take longer than checking it.
  const violations = await page.evaluate(
    async () => (await window.axe.run({ preload: false, resultTypes: ['violations'] })).violations,
  );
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
