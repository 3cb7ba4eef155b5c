import { randomUUID } from 'node:crypto';
import { api, createScratch, startApp, waitFor } from '../harness/index.ts';
import { SAMPLE_FOLDER, SAMPLE_TEST_COMMAND, useScriptedAgents } from '../harness/sample-job.ts';
import { isReviewer, play, reviews, sampleScript } from '../harness/sample-script.ts';
import { test as base } from '../harness/test.ts';
import { startGitLab } from '../stand-ins/gitlab/index.ts';
import { startScriptedModel } from '../stand-ins/model/index.ts';
import { startSlack } from '../stand-ins/slack.ts';

export { expect } from '@playwright/test';

/** Points the app's agent CLIs at a new model, which plays whatever `script` is at the time. */
async function castAgents(scratch) {
  const cast = {
    script: sampleScript,
    model: await startScriptedModel((conversation) => cast.script(conversation)),
  };
  scratch.defer(() => cast.model.close());
  await useScriptedAgents(scratch, cast.model);
  return cast;
}

/** The real app with the real agent CLIs, and around it a new GitLab and Slack for one test. */
export async function setStage(scratch, gitlabOptions = {}, sharedCast?) {
  const call = api(scratch);
  const id = `job-${randomUUID().slice(0, 8)}`;
  const cast = sharedCast ?? (await castAgents(scratch));
  const { model } = cast;
  const gitlab = await startGitLab(gitlabOptions);
  const slack = await startSlack();

  const settings = { url: `${gitlab.url}/`, ...(gitlab.certificate && { certificate: gitlab.certificate }) };
  await call('account.add', { id, type: 'gitlab', settings, secret: gitlab.token });
  await call('account.add', { id: `${id}-chat`, type: 'slack-webhook', settings: {}, secret: slack.url });

  return {
    id,
    scratch,
    call,
    model,
    gitlab,
    slack,

    /** The sample's code, with no issues yet. */
    addProject: (files = {}) => gitlab.addProject('team/tally', { folder: SAMPLE_FOLDER, files }),

    addLoop: ({ project = {}, settings: more = {}, ...loop } = {}) =>
      call('loop.add', {
        id,
        kind: 'issues',
        use: [id],
        notify: [`${id}-chat`],
        // Far enough off that no slot falls inside a test.
        schedule: '0 0 29 2 *',
        settings: { projects: [{ project: 'team/tally', test: SAMPLE_TEST_COMMAND, ...project }], ...more },
        ...loop,
      }),

    script: (next) => void (cast.script = next),
    /** The fixer plays these moves on every issue, and the reviewer gives this verdict. */
    fixerPlays(moves, verdict = reviews()) {
      cast.script = (conversation) => (isReviewer(conversation) ? verdict : play(moves, conversation));
    },
    /** The first request of each fixer that was started. */
    fixers: () => model.requests.filter((request) => !isReviewer(request) && request.turn === 0),

    run: async (options = {}) => call('run.wait', await call('run.start', { loop: id, ...options })),
    ended: ({ id: run }) =>
      waitFor(
        'the run to end',
        async () => ((await call('run.show', { id: run })).endedAt ? call('run.wait', { id: run }) : false),
        320_000,
      ),
    cards: async () => (await call('review.list', {})).filter(({ loop }) => loop === id),

    async strike() {
      await call('loop.remove', { id }).catch(() => undefined);
      await Promise.all([gitlab.stop(), slack.stop()]);
      cast.script = sampleScript;
      model.forget();
    },
  };
}

export function outcomes({ items }) {
  return items.map(({ outcome }) => outcome);
}

/** Starting the app and looking at its agents are slow, so tests share both. One that changes an agent has an app of its own. */
export const test = base.extend({
  sharedScratch: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const scratch = await createScratch();
      await startApp(scratch);
      await use(scratch);
      await scratch.cleanUp();
    },
    { scope: 'worker' },
  ],
  sharedCast: [async ({ sharedScratch }, use) => use(await castAgents(sharedScratch)), { scope: 'worker' }],
  async stage({ sharedScratch, sharedCast }, use) {
    const stage = await setStage(sharedScratch, {}, sharedCast);
    await use(stage);
    await stage.strike();
  },
});
