import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { startApp, waitFor } from '../harness/index.ts';
import { concludes, FIX_SPLIT, isReviewer, play, reviews } from '../harness/sample-script.ts';
import { expect, outcomes, setStage, test } from './stage.ts';

test.describe.configure({ mode: 'parallel' });

const ANSWER = [concludes({ outcome: 'answered', reply: 'Like this.' })];

async function oneIssue(stage) {
  const project = await stage.addProject();
  return { project, issue: project.addIssue({ title: 'Cents go missing' }) };
}

async function isAlive(marker) {
  return (await execa('ps', ['-A', '-ww', '-o', 'args='])).stdout.includes(marker);
}

/** A command that runs until it is killed, and can be told apart in the process list. */
function endless() {
  const marker = `endless-${randomUUID()}`;
  return {
    marker,
    move: { run: `node -e 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)' ${marker}` },
  };
}

test('T7: an unreachable host is waited for, with one notice, and is never called a bad token', async ({
  stage,
}) => {
  const { issue } = await oneIssue(stage);
  stage.fixerPlays(ANSWER);
  await stage.addLoop();
  await stage.gitlab.goOffline();

  const waiting = await stage.run();
  expect(waiting).toMatchObject({
    status: 'waiting',
    reason: expect.stringContaining('Waiting for 127.0.0.1'),
  });
  expect(JSON.stringify(waiting)).not.toMatch(/token\b/i);
  expect((await stage.run()).id).toBe(waiting.id);

  expect((await stage.call('status', {})).alerts.filter(({ loop }) => loop === stage.id)).toHaveLength(1);

  await stage.gitlab.comeBack();
  await stage.run();
  expect(outcomes(await stage.ended(waiting))).toEqual(['answered']);
  expect(issue.comments).toHaveLength(1);
  expect((await stage.call('status', {})).alerts.filter(({ loop }) => loop === stage.id)).toEqual([]);
});

test('T8: a VPN lost just before the push costs no comment and no second model run', async ({ stage }) => {
  const { project, issue } = await oneIssue(stage);
  stage.script(async (conversation) => {
    if (!isReviewer(conversation)) return play(FIX_SPLIT, conversation);
    await stage.gitlab.goOffline();
    return reviews();
  });
  await stage.addLoop();

  await stage.run();
  expect(await project.pushes()).toEqual([]);
  const requests = stage.model.requests.length;
  await stage.gitlab.comeBack();

  await expect.poll(() => project.mergeRequests, { timeout: 120_000 }).toHaveLength(1);
  expect(stage.model.requests).toHaveLength(requests);
  expect(issue.comments).toEqual([]);
});

test('T8: an agent that gives up while the VPN is down puts nothing on the issue', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  stage.script(async () => {
    await stage.gitlab.goOffline();
    return concludes({ outcome: 'escalated', reply: 'Nothing can be reached.' });
  });
  await stage.addLoop();

  const waiting = await stage.run();
  expect(waiting).toMatchObject({ status: 'waiting', items: [{ outcome: 'waiting' }] });

  stage.fixerPlays(FIX_SPLIT);
  await stage.gitlab.comeBack();
  await stage.run();
  expect(outcomes(await stage.ended(waiting))).toEqual(['fixed']);
  expect(issue).toMatchObject({ comments: [], labels: [] });
});

test('M3: a usage limit at the review waits for the reset, then goes on with the same fix', async ({
  scratch,
}) => {
  await startApp(scratch);
  const stage = await setStage(scratch);
  scratch.defer(() => stage.strike());
  const { project, issue } = await oneIssue(stage);
  let resetsAt;
  stage.script((conversation) => {
    if (!isReviewer(conversation)) return play(FIX_SPLIT, conversation);
    if (resetsAt) return reviews();
    resetsAt = Date.now() + 8000;
    return { usageLimit: resetsAt };
  });
  await stage.call('agent.set', {
    name: 'claude',
    env: { ANTHROPIC_API_KEY: '', ...stage.model.agentEnv('claude', { subscription: true }) },
  });
  await stage.addLoop();

  const waiting = await stage.run();
  expect(waiting).toMatchObject({ status: 'waiting', problem: { kind: 'usage-limit' } });

  expect(outcomes(await stage.ended(waiting))).toEqual(['fixed']);
  expect(stage.fixers()).toHaveLength(1);
  expect(project.mergeRequests).toHaveLength(1);
  expect(issue.comments).toEqual([]);
});

test('Stop now ends the agent and writes nothing, and the issue comes back', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  const { marker, move } = endless();
  stage.fixerPlays([move]);
  await stage.addLoop();
  const run = await stage.call('run.start', { loop: stage.id });
  await waitFor('the agent’s command', () => isAlive(marker));

  await stage.call('run.stop', { id: run.id });

  expect((await stage.ended(run)).status).toBe('stopped');
  await expect.poll(() => isAlive(marker)).toBe(false);
  expect(issue.comments).toEqual([]);
  stage.fixerPlays(ANSWER);
  expect(outcomes(await stage.run())).toEqual(['answered']);
});

test('a revoked token and a signed-out agent go to the owner, never onto the issue', async ({ stage }) => {
  const { issue } = await oneIssue(stage);
  stage.fixerPlays([{ status: 401 }]);
  await stage.addLoop({ project: { test: '' } });

  expect(await stage.run()).toMatchObject({
    status: 'failed',
    problem: { kind: 'signed-out', agent: 'claude' },
  });
  stage.gitlab.revokeToken(stage.gitlab.token);
  expect(await stage.run()).toMatchObject({
    status: 'failed',
    problem: { kind: 'signed-out', account: stage.id },
  });

  expect(issue.comments).toEqual([]);
  expect(stage.slack.messages.at(-1).text).toMatch(/token/);
  expect(stage.slack.messages.at(-1).text).not.toMatch(/nothing new/i);
});
