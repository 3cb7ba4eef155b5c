import type { z } from 'zod';
import type { EffectOf, EffectResult, Precondition } from '../../core/effects.ts';
import { t } from '../../core/i18n/index.ts';
import { fail, toProblem, unlessGone } from '../../core/problem.ts';
import type { WorkerCalls } from '../../core/protocol/worker.ts';
import { changeLink, changesForIssue } from '../runtime/issue-changes.ts';
import { issueRevision } from '../runtime/issue-revision.ts';
import type { Job } from '../runtime/job.ts';
import { whyMailIsStale } from '../runtime/mail-thread.ts';
import { repositoryOf } from '../runtime/projects.ts';

type Deed = z.infer<WorkerCalls['effect.lookUp']['input']>;
type Sighting = z.infer<WorkerCalls['effect.lookUp']['output']>;

/** The one place where anything is written outside, whether it was automatic or approved. */
export async function performEffects(
  job: Job,
  { effects, precondition }: { effects: Deed[]; precondition?: Precondition },
): Promise<{ stale?: string }> {
  const stale = precondition && ((await whyStale(job, precondition)) ?? (await whyTooLate(job, effects)));
  if (stale) return { stale };

  for (const deed of effects) {
    await job.host('effect.start', { key: deed.key });
    const outcome = await perform(job, deed).then(
      (result) => ({ result }),
      (error: unknown) => ({ problem: toProblem(error) }),
    );
    await job.host('effect.settle', { key: deed.key, outcome });
    if ('problem' in outcome) break;
  }
  return {};
}

export async function lookUpEffect(job: Job, { key, account, effect }: Deed): Promise<Sighting> {
  if (effect.kind === 'branch.push') {
    const repository = await repositoryOf(job, account, effect.project);
    const pushed = await repository.hasPushed(effect.branch, effect.commit);
    return pushed ? { status: 'found', result: { reference: effect.branch } } : { status: 'absent' };
  }
  const writer = await job.capability(account, 'writer');
  if (!writer.lookUp) return { status: 'cannot-tell' };
  const result = await writer.lookUp(effect, key);
  return result ? { status: 'found', result } : { status: 'absent' };
}

async function perform(job: Job, { key, account, effect }: Deed): Promise<EffectResult> {
  // Git does not pass through the HTTP layer, which checks the grant for every other write.
  if (!job.grant.effects.includes(effect.kind)) fail('refused', `This job may not perform ${effect.kind}.`);
  if (effect.kind !== 'branch.push') {
    const complete = effect.kind === 'issue.comment' ? await withChangeLink(job, effect) : effect;
    return (await job.capability(account, 'writer')).perform(complete, key);
  }
  const repository = await repositoryOf(job, account, effect.project);
  await repository.push(effect.branch, effect.commit);
  return { reference: effect.branch };
}

async function withChangeLink(
  job: Job,
  { announces, ...comment }: EffectOf<'issue.comment'>,
): Promise<EffectOf<'issue.comment'>> {
  if (!announces) return comment;
  const { account, project, branch } = announces;
  const change = await (await job.capability(account, 'code')).changeFrom(project, branch);
  return { ...comment, body: `${changeLink(change ?? { reference: branch })}\n\n${comment.body}` };
}

async function whyStale(job: Job, precondition: Precondition): Promise<string | undefined> {
  if (precondition.kind === 'mail-unchanged')
    return whyMailIsStale(await job.capability(precondition.account, 'mail'), precondition);
  if (precondition.kind === 'change-unchanged') {
    const change = await (await job.capability(precondition.account, 'changes')).change(precondition);
    if (change.state !== 'open')
      return t('{{change}} has been merged or closed in the meantime.', { change: change.reference });
    return change.head === precondition.head
      ? undefined
      : t('Someone has pushed to {{change}} in the meantime.', { change: change.reference });
  }
  const { account, project, revision, repository } = precondition;
  const ref = { project, issue: precondition.issue };
  const tracker = await job.capability(account, 'issues');
  const issue = await unlessGone(tracker.issue(ref));
  if (!issue?.open) return t('The issue has been closed in the meantime.');
  if (issueRevision(issue, await tracker.comments(ref)) !== revision) {
    return t('Someone has added to the issue in the meantime. The next run reads it again.');
  }
  if (issue.confidential && !precondition.confidential) {
    return t('The issue has been made confidential in the meantime.');
  }
  if (precondition.assigned) {
    const assigned = await tracker.assigned(await tracker.project(project));
    if (!assigned.some((each) => each.issue === ref.issue))
      return t('The issue has been taken off you in the meantime.');
  }
  const { code } = await job.connection(repository?.account ?? account);
  const changes = code ? await changesForIssue(code, issue, repository?.project) : [];
  const theirs = changes.find(({ origin, state }) => origin === 'person' && state === 'open');
  return (
    theirs && t('Someone has opened {{change}} for the issue in the meantime.', { change: theirs.reference })
  );
}

/** A commit pushed to the branch of a merged or closed change would be announced, and never be merged. */
async function whyTooLate(job: Job, deeds: readonly Deed[]): Promise<string | undefined> {
  for (const { account, effect } of deeds) {
    if (effect.kind !== 'branch.push') continue;
    const change = await (await job.capability(account, 'code')).changeFrom(effect.project, effect.branch);
    if (change && change.state !== 'open')
      return t('{{change}} has been merged or closed in the meantime.', { change: change.reference });
  }
  return undefined;
}
