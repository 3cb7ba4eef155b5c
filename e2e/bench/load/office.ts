// The built app with its window open, the real `claude` on the scripted model, a real Dovecot, and stand-ins
// for GitLab, Slack, a calendar and feeds.
import type { Page } from '@playwright/test';
import type { RunDetail } from '../../../core/api/runs.ts';
import { createScratch, launchApp } from '../../harness/index.ts';
import { addSampleProject, SAMPLE_TEST_COMMAND } from '../../harness/sample-job.ts';
import { calendarOf, OWNER } from '../../meetings/calendar.ts';
import { startDovecot } from '../../servers/dovecot.ts';
import { startSlackBot } from '../../stand-ins/chat/index.ts';
import { rssOf, startFeedSite } from '../../stand-ins/feeds.ts';
import { startGitLab } from '../../stand-ins/gitlab/index.ts';
import { startScriptedModel, type Script } from '../../stand-ins/model/index.ts';
import { startSlack } from '../../stand-ins/slack.ts';
import { startNewsroom } from '../../topics/newsroom.ts';
import { giveHistory } from './history.ts';
import { SCRIPTS } from './script.ts';

/** No slot falls inside a measure. */
export const NEVER = '0 0 29 2 *';

export type Office = Awaited<ReturnType<typeof openOffice>>;

export async function withOffice<Result>(
  runs: number,
  use: (office: Office) => Promise<Result>,
): Promise<Result> {
  const scratch = await createScratch();
  try {
    await giveHistory(scratch, runs);
    return await use(await openOffice(scratch));
  } finally {
    await scratch.cleanUp();
  }
}

async function openOffice(scratch: Awaited<ReturnType<typeof createScratch>>) {
  const started = <Server extends { stop(): unknown }>(server: Server): Server => {
    scratch.defer(() => server.stop());
    return server;
  };
  const dovecot = started(await startDovecot());
  const gitlab = started(await startGitLab());
  const site = started(await startFeedSite());
  const channel = started(await startSlack());
  const slack = started(await startSlackBot());
  const newsroom = await startNewsroom();
  started(newsroom.site);

  let script: Script | undefined;
  const model = await startScriptedModel((conversation) => script?.(conversation) ?? { status: 400 });
  scratch.defer(() => model.close());
  const app = await launchApp(scratch);
  const { api } = app;
  await api('app.configure', { welcomed: true, offeredKeepRunning: true });
  await api('agent.set', { name: 'claude', path: model.agentPath('claude'), env: model.agentEnv('claude') });
  await api('account.add', {
    id: 'code',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  await api('account.add', { id: 'chat', type: 'slack-webhook', settings: {}, secret: channel.url });
  const page: Page = await app.window();

  const office = {
    scratch,
    app,
    api,
    page,
    model,
    gitlab,
    site,
    slack,
    newsroom,
    /** From now on the model answers as this kind of loop expects. */
    expect(kind: string): void {
      script = kind === 'topics' ? newsroom.script : SCRIPTS[kind];
    },
    async addMailbox(id: string, address?: string) {
      const owner = dovecot.addUser(address);
      scratch.defer(() => owner.disconnect());
      await api('account.add', { id, type: 'imap', settings: owner.settings, secret: owner.password });
      return owner;
    },
    addLoop: (kind: string, use: string[], settings: object = {}, id = kind) =>
      api('loop.add', { id, kind, use, settings, notify: ['chat'], schedule: NEVER, writes: 'act' }),
    /** As Run now does, it shows the run in the window meanwhile. Throws unless the run succeeds. */
    async run(loop: string, isShown = true): Promise<RunDetail> {
      const { id } = await api('run.start', { loop });
      if (isShown) await api('app.open', { place: { screen: 'activity', id } });
      const run = await api('run.wait', { id });
      if (run.status !== 'done') throw new Error(`${loop}: ${run.reason} ${run.problem?.message ?? ''}`);
      return run;
    },
  };
  return office;
}

/** One loop of every kind, named after it, with nothing to do but the sample project's first issue. */
export async function addEveryLoop({ api, gitlab, site, slack, newsroom, addLoop, addMailbox }: Office) {
  const project = await addSampleProject(gitlab);
  project.issues.splice(1);
  await project.tag('v1.0.0');
  const mailbox = await addMailbox('mail', OWNER);
  const diary = site.put('/diary.ics', calendarOf(), 'text/calendar');
  await api('account.add', { id: 'diary', type: 'ics', settings: {}, secret: diary });
  await api('account.add', {
    id: 'feeds',
    type: 'rss',
    settings: { urls: [site.put('/feed.xml', rssOf('News', []))] },
  });
  await api('account.add', { id: 'slack', type: slack.type, settings: slack.settings, secret: slack.secret });

  await addLoop('inbox', ['mail']);
  await addLoop('issues', ['code'], { projects: [{ project: project.path, test: SAMPLE_TEST_COMMAND }] });
  for (const kind of ['ci-doctor', 'mr-review', 'stale-work']) await addLoop(kind, ['code']);
  await addLoop('release-notes', ['code'], { projects: [{ project: project.path }] });
  await addLoop('meeting-prep', ['diary', 'mail']);
  await addLoop('daily-digest', ['code', 'diary']);
  await addLoop('rss', ['feeds'], { interests: 'Accounting software.' });
  const topics = [{ name: 'Tally', notable: 'Releases and prices of Tally.' }];
  await addLoop('topics', [], { topics, privateHosts: newsroom.privateHosts });
  await addLoop('custom', [], { source: 'command', command: 'echo "disk at 97%"' });
  await api('instructions.set', { loop: 'custom', text: 'Tell me what is wrong.' });
  await api('loop.add', { id: 'bot', kind: 'bot', use: ['slack'] });

  const added = new Set((await api('loop.list', {})).map(({ kind }) => kind));
  const missing = (await api('loop.kinds', {})).find(({ kind }) => !added.has(kind));
  if (missing) throw new Error(`There is no ${missing.kind} loop.`);
  return { project, mailbox };
}
