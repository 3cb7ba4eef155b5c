import { startGitLab } from '../../e2e/stand-ins/gitlab/index.ts';
import { describeChanges } from '../testing/contracts/changes.ts';
import { describeCi } from '../testing/contracts/ci.ts';
import { describeCode } from '../testing/contracts/code.ts';
import { describeIssues } from '../testing/contracts/issues.ts';
import { describeTags } from '../testing/contracts/tags.ts';
import { describeTodos } from '../testing/contracts/todos.ts';
import { openAccount, stopAfterTest } from '../testing/open.ts';

const STATUSES = { passed: 'success', failed: 'failed', running: 'running', cancelled: 'canceled' };
const ACTIONS = {
  assigned: 'assigned',
  review: 'review_requested',
  mentioned: 'mentioned',
  failed: 'build_failed',
  other: 'marked',
};

const toRun = ({ status, jobs }) => ({
  status: STATUSES[status],
  jobs: jobs.map(({ name, outcome, log }) => ({
    name,
    log,
    status: outcome === 'passed' ? 'success' : 'failed',
    allowFailure: outcome === 'tolerated',
  })),
});

async function start() {
  const gitlab = await stopAfterTest(startGitLab());
  const project = await gitlab.addProject('team/app');
  project.addMember('teammate', 'developer');
  project.addMember('outsider', 'reporter');
  const request = (change) => project.mergeRequests[Number(change) - 1];

  const world = {
    project: `${project.id}`,
    open: (effects) => openAccount('gitlab', { url: gitlab.url }, gitlab.token, { effects }),
    loseAnswer: () => gitlab.fault({ kind: 'drop-after-storing', method: 'POST' }),
    push: (branch, files, message) => project.push({ branch, files, message }),
    openChange({ branch, by, reviewer, ...text }) {
      const { iid, url } = project.openMergeRequest({
        ...text,
        sourceBranch: branch,
        author: by,
        reviewers: reviewer && [reviewer],
      });
      return { change: `${iid}`, url };
    },
    merge: (branch) => project.merge(project.mergeRequests.find((each) => each.sourceBranch === branch)),
  };
  return { gitlab, project, request, world };
}

describeIssues('gitlab', async () => {
  const { project, world } = await start();
  return {
    ...world,
    projectName: project.path,
    addIssue({ body, assignee, ...seed }) {
      const issue = project.addIssue({ ...seed, description: body, assignees: [assignee] });
      issue.comment('teammate', `assigned to @${assignee}`, { system: true });
      return {
        address: issue.url,
        close: () => issue.edit({ state: 'closed' }),
        rewrite: (description) => issue.edit({ description }),
        comment: (by, text, options) =>
          issue.comment(by === 'bot' ? 'project_7_bot_1a2b' : by, text, options),
        attach: (name, bytes) => `![${name}](${project.upload(name, bytes)})`,
      };
    },
  };
});

describeCode('gitlab', async () => {
  const { project, world } = await start();
  return { ...world, addIssue: () => `${project.addIssue({ title: 'It crashes' }).iid}` };
});

describeChanges('gitlab', async () => {
  const { request, world } = await start();
  return {
    ...world,
    comment(change, by, body, position) {
      request(change).comment(by, 'added 1 commit', { system: true });
      const thread = request(change).comment(by, body, { position });
      return { resolve: () => void (thread.resolved = true) };
    },
    draft: (change, body, position) => request(change).addDraft(body, { position }),
    publish: (change) => request(change).publishDrafts(),
  };
});

describeCi('gitlab', async () => {
  const { project, request, world } = await start();
  return {
    ...world,
    run({ branch, commit, change, ...seed }) {
      const pipeline = change
        ? request(change).runPipeline(toRun(seed))
        : project.runPipeline({ ...toRun(seed), ref: branch, commit });
      return { again: (next) => pipeline.retry(toRun(next)) };
    },
  };
});

describeTags('gitlab', async () => {
  const { project, world } = await start();
  return { ...world, tag: (name, at, message) => project.tag(name, { at, message }) };
});

describeTodos('gitlab', async () => {
  const { gitlab, project, world } = await start();
  return {
    ...world,
    addTodo({ reason, title, confidential }) {
      const target = ['review', 'failed'].includes(reason)
        ? project.openMergeRequest({ sourceBranch: reason, title })
        : project.addIssue({ title, confidential });
      const todo = gitlab.addTodo(target, { action: ACTIONS[reason], body: 'An internal note.' });
      return { finish: () => void (todo.state = 'done') };
    },
  };
});
