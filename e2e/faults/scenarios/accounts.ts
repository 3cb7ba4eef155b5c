import { startGitLab } from '../../stand-ins/gitlab/index.ts';
import type { Project } from '../../stand-ins/gitlab/project.ts';
import { startSlack, type SlackStandIn } from '../../stand-ins/slack.ts';
import type { Means, Write } from './scenario.ts';

export const PROJECT = 'team/notes';

export const MESSAGE: Write = {
  name: 'message.send',
  kind: 'message.send',
  request: /^POST \/services\//,
  hasNoLookUp: true,
};

/** The account `gitlab`, with the smallest of projects. */
export async function addGitLab({ call, use }: Means): Promise<Project> {
  const gitlab = await use(startGitLab());
  await call('account.add', {
    id: 'gitlab',
    type: 'gitlab',
    settings: { url: gitlab.url },
    secret: gitlab.token,
  });
  return gitlab.addProject(PROJECT, { files: { 'README.md': '# Notes\n' } });
}

/** The account `webhook`. */
export async function addWebhook({ call, use }: Means): Promise<SlackStandIn> {
  const slack = await use(startSlack());
  await call('account.add', { id: 'webhook', type: 'slack-webhook', settings: {}, secret: slack.url });
  return slack;
}
