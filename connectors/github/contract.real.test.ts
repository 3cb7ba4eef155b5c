import { describeChanges } from '../testing/contracts/changes.ts';
import { describeCi } from '../testing/contracts/ci.ts';
import { describeCode } from '../testing/contracts/code.ts';
import { describeIssues } from '../testing/contracts/issues.ts';
import { describeTags } from '../testing/contracts/tags.ts';
import { describeTodos } from '../testing/contracts/todos.ts';
import { openGitHub } from './testing/open.ts';

// A step that may fail leaves its job a success.
const CONCLUSIONS = { passed: 'success', tolerated: 'success', failed: 'failure', cancelled: 'cancelled' };
const REASONS = {
  assigned: 'assign',
  review: 'review_requested',
  mentioned: 'mention',
  failed: 'ci_activity',
  other: 'comment',
};

const toPlace = ({ path, line, oldLine }) => ({ path, side: line ? 'RIGHT' : 'LEFT', line: line ?? oldLine });
const toRun = ({ status, jobs }) => ({
  conclusion: CONCLUSIONS[status],
  jobs: jobs.map(({ outcome, ...job }) => ({ ...job, conclusion: CONCLUSIONS[outcome] })),
});

async function start() {
  const { github, repository, project, as } = await openGitHub();
  Object.assign(repository.roles, { teammate: 'maintain', outsider: 'triage' });
  const world = {
    project,
    open: (effects) => as({}, {}, { effects }),
    loseAnswer: () => github.fault({ kind: 'drop-after-storing', method: 'POST', path: '/repos/' }),
    push: (branch, files, message) => repository.push({ branch, files, message }),
    openChange({ by, reviewer, description, ...seed }) {
      const { number, url } = repository.openPull({
        ...seed,
        body: description,
        author: by,
        reviewers: reviewer ? [reviewer] : [],
      });
      return { change: `${number}`, url };
    },
    merge: (branch) => repository.pulls.find((each) => each.branch === branch).merge(),
  };
  return { github, repository, world, pull: (change) => repository.issues[Number(change) - 1] };
}

describeIssues(
  'github',
  async () => {
    const { repository, world } = await start();
    return {
      ...world,
      projectName: repository.path,
      addIssue({ title, body, assignee, labels }) {
        const issue = repository.addIssue({ title, body, labels, assignees: [assignee] });
        return {
          address: issue.url,
          close: () => issue.edit({ state: 'closed' }),
          rewrite: (text) => issue.edit({ body: text }),
          comment: (by, text) => issue.comment(by === 'bot' ? 'stale[bot]' : by, text),
          attach: (name, bytes) => issue.comment('teammate', `![${name}](${repository.attach(bytes)})`).body,
        };
      },
    };
  },
  { lacks: ['confidential issues', 'internal comments'] },
);

describeCode('github', async () => {
  const { repository, world } = await start();
  return { ...world, addIssue: () => `${repository.addIssue({ title: 'It crashes' }).number}` };
});

describeChanges(
  'github',
  async () => {
    const { pull, world } = await start();
    return {
      ...world,
      async comment(change, by, body, position) {
        const comment = position
          ? await pull(change).commentOnLine(by, body, toPlace(position))
          : pull(change).comment(by, body);
        return { resolve: () => void (comment.resolved = true) };
      },
      draft: (change, body, position) =>
        pull(change).commentOnLine(
          'owner',
          body,
          toPlace(position),
          pull(change).review('owner', '', 'PENDING'),
        ),
      publish: (change) => pull(change).submit(pull(change).reviews.at(-1)),
    };
  },
  { lacks: ['drafts beside the owner’s'] },
);

describeCi('github', async () => {
  const { repository, world } = await start();
  return {
    ...world,
    run({ branch, commit, ...seed }) {
      const run = repository.addRun({ branch, commit, ...toRun(seed) });
      return { again: (next) => repository.attempt(run, toRun(next)) };
    },
  };
});

describeTags('github', async () => {
  const { repository, world } = await start();
  return {
    ...world,
    tag: (name, commit, message) => repository.git('tag', ...(message ? ['-m', message] : []), name, commit),
  };
});

describeTodos(
  'github',
  async () => {
    const { github, repository, world } = await start();
    return {
      ...world,
      addTodo({ reason, title }) {
        repository.notify({
          reason: REASONS[reason],
          title,
          subject: reason === 'failed' ? undefined : '/issues/1',
        });
        const notification = github.site.notifications.at(-1);
        return { finish: () => void (notification.unread = false) };
      },
    };
  },
  { lacks: ['confidential issues'] },
);
