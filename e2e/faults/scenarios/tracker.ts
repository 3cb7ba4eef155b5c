import { addGitLab, addWebhook, MESSAGE, PROJECT } from './accounts.ts';
import { byRunning, NEVER, type Means, type Scenario, type Write } from './scenario.ts';

const COMMENT: Write = {
  name: 'issue.comment',
  kind: 'issue.comment',
  request: /^POST \S+\/issues\/\d+\/notes /,
};
const LABEL: Write = {
  name: 'issue.label',
  kind: 'issue.label',
  request: /^PUT \S+\/issues\/\d+ /,
  follows: true,
};

export const triage: Scenario = {
  name: 'triage',
  agent: 'sealed',
  outcome: 'answered',
  writes: [COMMENT, LABEL],
  open: (means) => openTriage(means, 'act'),
};

/** One kind stands for all: the approval is one transaction, and knows nothing of kinds. */
export const approved: Scenario = {
  ...triage,
  name: 'approved',
  writes: [COMMENT, { ...LABEL, isBystander: true }],
  isApproved: true,
  open: (means) => openTriage(means, 'ask'),
};

async function openTriage(means: Means, writes: 'act' | 'ask'): ReturnType<Scenario['open']> {
  const { call } = means;
  const project = await addGitLab(means);
  const settings = { source: 'issues', inProjects: [PROJECT], comment: true, issueLabels: ['loop:bug'] };
  const loop = { id: 'triage', kind: 'custom', use: ['gitlab'], schedule: NEVER, writes };
  await call('loop.add', { ...loop, settings, instructions: 'Sort it.' });
  const answer = { matters: true, summary: 'A bug.', details: '', message: 'Thanks.', label: 'loop:bug' };

  async function runAndApprove(): Promise<void> {
    await call('run.wait', await call('run.start', { loop: loop.id }));
    for (const { id } of await call('review.list', {})) await call('review.approve', { id });
  }

  return {
    script: () => ({ answer }),
    async next() {
      project.issues.at(-1)?.edit({ state: 'closed' });
      const issue = project.addIssue({ title: 'It crashes' });
      return {
        ...byRunning(means, loop.id),
        ...(writes === 'ask' && { start: runAndApprove }),
        shown: () => [issue.comments.length, issue.labels.length],
      };
    },
  };
}

export const review: Scenario = {
  name: 'review',
  agent: 'sealed',
  outcome: 'reviewed',
  writes: [
    { name: 'review.draft', kind: 'review.draft', request: /^POST \S+\/draft_notes (?![^]*Unused)/ },
    { name: 'review.draft:note', kind: 'review.draft', request: /^POST \S+\/draft_notes [^]*Unused/ },
  ],
  async open(means) {
    const project = await addGitLab(means);
    await means.call('loop.add', {
      id: 'review',
      kind: 'mr-review',
      use: ['gitlab'],
      schedule: NEVER,
      writes: 'act',
    });
    const finding = {
      severity: 'bug',
      file: 'a.js',
      line: 1,
      removed: false,
      code: 'let a;',
      text: 'Unused.',
    };
    return {
      script: () => ({ answer: { summary: 'It adds a variable.', findings: [finding] } }),
      async next() {
        for (const earlier of project.mergeRequests) earlier.state = 'closed';
        const branch = `change-${project.mergeRequests.length}`;
        await project.push({ branch, files: { 'a.js': `let a;\n// ${branch}\n` } });
        const request = project.openMergeRequest({
          sourceBranch: branch,
          title: 'Add',
          reviewers: ['owner'],
        });
        const drafts = (onALine: boolean) => request.drafts.filter(({ position }) => !!position === onALine);
        return { ...byRunning(means, 'review'), shown: () => [drafts(false).length, drafts(true).length] };
      },
    };
  },
};

export const digest: Scenario = {
  name: 'digest',
  agent: 'none',
  outcome: 'briefed',
  writes: [MESSAGE],
  async open(means) {
    const [slack] = await Promise.all([addWebhook(means), addGitLab(means)]);
    const loop = { id: 'digest', kind: 'stale-work', use: ['gitlab'], notify: ['webhook'], schedule: NEVER };
    await means.call('loop.add', loop);
    return {
      async next() {
        slack.messages.length = 0;
        return { start: byRunning(means, loop.id).start, shown: () => [slack.messages.length] };
      },
    };
  },
};
