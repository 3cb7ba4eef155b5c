import { ROUNDS } from '../../../core/loops/follow-up.ts';
import { concludes, isReviewer, play, reviews } from '../../harness/sample-script.ts';
import type { Project } from '../../stand-ins/gitlab/project.ts';
import type { Script } from '../../stand-ins/model/index.ts';
import { addGitLab, addWebhook, MESSAGE, PROJECT } from './accounts.ts';
import { byRunning, NEVER, type Means, type Scenario, type Write } from './scenario.ts';

const PUSH: Write = { name: 'branch.push', kind: 'branch.push', request: /^POST \S+\/git-receive-pack / };
const OPEN: Write = {
  name: 'change.open',
  kind: 'change.open',
  request: /^POST \S+\/merge_requests /,
  follows: true,
};

const FIX = [
  { write: { path: 'NOTES.md', content: 'A note.\n' } },
  concludes({ outcome: 'fixed', title: 'Add a note', summary: 'Added.', cause: 'None.', change: 'A note.' }),
];
const REPLY = concludes({
  outcome: 'answered',
  summary: 'Answered.',
  replies: [{ thread: 1, reply: 'Yes.' }],
});

const script: Script = (conversation) => {
  if (isReviewer(conversation)) return reviews();
  return conversation.prompt.includes('what="review threads') ? REPLY : play(FIX, conversation);
};

function addFixer({ call }: Means, more: { notify: string[]; followUp: boolean }): Promise<unknown> {
  const { notify, followUp } = more;
  const settings = { projects: [{ project: PROJECT, test: 'true' }], followUp };
  return call('loop.add', {
    id: 'fixer',
    kind: 'issues',
    use: ['gitlab'],
    notify,
    schedule: NEVER,
    settings,
  });
}

function closeAll({ issues, mergeRequests }: Project): void {
  for (const issue of issues) issue.edit({ state: 'closed' });
  for (const request of mergeRequests) request.state = 'closed';
}

/** The pushes and the merge requests from now on. */
async function countFromNow(project: Project): Promise<() => Promise<number[]>> {
  const [pushes, requests] = [(await project.pushes()).length, project.mergeRequests.length];
  return async () => [(await project.pushes()).length - pushes, project.mergeRequests.length - requests];
}

export const fix: Scenario = {
  name: 'fix',
  agent: 'full',
  outcome: 'fixed',
  writes: [PUSH, OPEN, { ...MESSAGE, request: /^POST \/services\/.*Added\./, isBystander: true }],
  async open(means) {
    const [project, slack] = await Promise.all([addGitLab(means), addWebhook(means)]);
    await addFixer(means, { notify: ['webhook'], followUp: false });
    return {
      script,
      async next() {
        closeAll(project);
        slack.messages.length = 0;
        project.addIssue({ title: 'Add a note' });
        const count = await countFromNow(project);
        const digests = () => slack.messages.filter(({ text }) => text.includes('Added.')).length;
        return { ...byRunning(means, 'fixer'), shown: async () => [...(await count()), digests()] };
      },
    };
  },
};

export const followUp: Scenario = {
  name: 'follow-up',
  agent: 'full',
  outcome: 'answered',
  writes: [{ name: 'change.reply', kind: 'change.reply', request: /^POST \S+\/discussions\/\w+\/notes / }],
  async open(means) {
    const { call } = means;
    const project = await addGitLab(means);
    await addFixer(means, { notify: [], followUp: true });
    return {
      script,
      async next() {
        if ((project.mergeRequests.at(-1)?.discussions.length ?? ROUNDS) >= ROUNDS) {
          closeAll(project);
          project.addIssue({ title: 'Add a note' });
          await call('run.wait', await call('run.start', { loop: 'fixer' }));
        }
        const thread = project.mergeRequests.at(-1)?.comment('owner', 'Is that all?');
        return { ...byRunning(means, 'fixer'), shown: () => [(thread?.notes.length ?? 0) - 1] };
      },
    };
  },
};

export const goal: Scenario = {
  name: 'goal',
  agent: 'runner',
  outcome: 'verified',
  writes: [
    { ...PUSH, isBystander: true },
    { ...OPEN, isBystander: true },
  ],
  async open(means) {
    const project = await addGitLab(means);
    const settings = {
      objective: 'Greet the user',
      account: 'gitlab',
      project: PROJECT,
      checks: ['test -f greeting.txt'],
      runner: 'echo hello > greeting.txt',
      // A sandbox that may reach something has relays.
      services: [new URL(project.url).host],
    };
    let count = 0;
    return {
      next: async () => ({
        start: () => means.call('goal.add', { id: `greet-${++count}`, settings }),
        shown: await countFromNow(project),
      }),
    };
  },
};
