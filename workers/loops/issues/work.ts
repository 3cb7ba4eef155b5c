import { hasPassed, type CheckResult, type Evidence, type Hold } from '../../../core/evidence.ts';
import { t } from '../../../core/i18n/index.ts';
import { fail, isTransient, toProblem } from '../../../core/problem.ts';
import type { ItemReport } from '../../../core/runs.ts';
import type { Desk } from '../../runtime/loop.ts';
import { fetchTarget, registriesOf } from '../../runtime/projects.ts';
import { openWorkspace } from '../../workspace/workspace.ts';
import { askFixer, askReviewer, type Bench, type Setback } from './agents.ts';
import type { FixerAnswer } from './answers.ts';
import { chooseStart } from './branch.ts';
import type { Case } from './case.ts';
import { checkpointName, recallCheckpoint, resumedStart, type Checkpoint } from './checkpoint.ts';
import { compileDossier } from './dossier.ts';
import { pageHolds } from './page-holds.ts';
import { escalation, fix, reply, waitForGreenTarget, type Reports } from './reports.ts';
import { commitMessage } from './texts.ts';

/** What differs between an issue, a round of review comments and a repair. Verification never does. */
export interface Plan extends Pick<Bench, 'dossier' | 'target' | 'start' | 'brief'> {
  readonly saved: Checkpoint | undefined;
  readonly attempts: number;
  /** A broken set-up, such as a stale lock file, may be the very thing to mend. */
  readonly mayMendSetUp: boolean;
  readonly reports: Reports;
}

export async function workOn(found: Case, desk: Desk): Promise<ItemReport> {
  const { turn, project } = found;
  const dossier = await compileDossier(found, desk);
  const target = await fetchTarget(turn.job, project);
  const saved = await recallCheckpoint(found);
  // The branch is named after the title, and a name passes no later scan.
  const issue = { ...found.issue, title: await turn.job.host('mask', { text: found.issue.title }) };
  const start = await resumedStart(await chooseStart({ ...found, issue }, target), target, saved);
  return carryOut(found, desk, {
    dossier,
    target,
    start,
    saved,
    attempts: found.settings.secondAttempt ? 2 : 1,
    mayMendSetUp: found.request?.failedCommit !== undefined,
    reports: { reply, fix, escalation },
  });
}

export async function carryOut(found: Case, desk: Desk, plan: Plan): Promise<ItemReport> {
  const { turn, project } = found;
  const { dossier, target, start, brief } = plan;
  const workspace = await openWorkspace(turn.job, target.repository, {
    branch: start.branch,
    base: start.base,
    merge: start.merge,
    settings: project.settings,
    registries: await registriesOf(turn.job, project.settings),
    onCheck: (on, check) => desk.record({ type: 'check', on, check }),
  });

  let keepWorktree = start.open !== undefined;
  try {
    if (project.settings.test) await workspace.proveSigning(await project.codeHost.author());
    const baseChecks = project.settings.test ? await workspace.checkBase() : [];
    await requireSetUp(found, plan, baseChecks);
    const bench = {
      ...found,
      desk,
      dossier,
      target,
      start,
      brief,
      workspace,
      baseWasGreen: baseChecks.every(hasPassed),
      redCommand: baseChecks.find((check) => !hasPassed(check))?.command,
    };
    const report = await attempts(bench, plan);
    keepWorktree ||= report.outcome === 'fixed';
    // The checkpoint goes together with the report, so no crash between the two can lose the fix.
    return report.outcome === 'waiting' ? report : { ...report, memory: { [checkpointName(found)]: null } };
  } catch (error) {
    const problem = toProblem(error);
    if (isTransient(problem) || problem.kind === 'stopped') throw error;
    // Trouble in the workspace may be the commit's own doing. An agent's or an account's is not.
    if (problem.kind === 'project' || problem.kind === 'internal')
      await turn.remember(checkpointName(found), null);
    // The issue will not resume by itself, so whatever the agent had done is left for the owner.
    keepWorktree ||= await workspace.hasUncommittedWork();
    throw error;
  } finally {
    // A folder that will not go must not cost the result. The daily tidying comes back to it.
    await workspace.close(keepWorktree ? 'keep' : 'remove').catch(() => undefined);
  }
}

async function attempts(bench: Bench, { saved, reports, attempts: allowed }: Plan): Promise<ItemReport> {
  const { desk, turn, start, baseWasGreen } = bench;
  let resumed = saved?.base === start.base ? saved : undefined;
  if (saved?.awaitsGreen && !resumed && !baseWasGreen) return waitForGreenTarget(bench);
  if (resumed) desk.record({ type: 'note', text: t('Going on with the fix that was made earlier.') });
  let setback: Setback | undefined;

  for (let attempt = resumed?.attempt ?? 1; ; attempt++) {
    const answer = resumed?.answer ?? (await askFixer(bench, setback));
    if (answer.outcome === 'escalated') await requireNetwork(bench);
    if (answer.outcome !== 'fixed') return reports.reply(bench, answer);
    const checkpoint = resumed ?? (await commit(bench, answer, attempt));
    resumed = undefined;

    const unresolved = checkpoint && (await unresolvedFile(bench, checkpoint.candidate.commit));
    setback = { answer, holds: [], unresolved };
    if (checkpoint && !unresolved) {
      const { evidence, holds } = await verify(bench, checkpoint.candidate);
      if (evidence.review?.agrees) return reports.fix(bench, answer, evidence, holds);
      // No later run would bring a request back, and a loop's own branch will not turn green by itself.
      if (!evidence.review && !baseWasGreen && !bench.request && !bench.isFollowUp) {
        await turn.remember(checkpointName(bench), { ...checkpoint, awaitsGreen: true });
        return waitForGreenTarget(bench, evidence);
      }
      setback = { answer, evidence, holds };
    }
    if (attempt >= allowed) return reports.escalation(bench, setback);
    desk.record({ type: 'note', text: t('Verification failed, so the agent gets its second attempt.') });
  }
}

async function commit(bench: Bench, answer: FixerAnswer, attempt: number): Promise<Checkpoint | undefined> {
  const { turn, project, item, start, workspace } = bench;
  // A follow-up's item is the change, while the commit template wants the issue behind it.
  const message = commitMessage({ project, item: { ...item, reference: bench.issue.reference } }, answer);
  const candidate = await workspace.commit(message, await project.codeHost.author());
  if (!candidate) return undefined;
  // Kept with the commit, since the pages may be out of reach when the work resumes.
  const holds = [...candidate.holds, ...pageHolds(bench, answer, candidate)];
  const checkpoint = {
    revision: item.revision,
    base: start.base,
    attempt,
    answer,
    candidate: { ...candidate, holds },
  };
  await turn.remember(checkpointName(bench), checkpoint);
  return checkpoint;
}

/** The checks may never read the file, so code looks for what git left in it. */
async function unresolvedFile({ start, target }: Bench, commit: string): Promise<string | undefined> {
  for (const path of start.merge?.conflicts ?? []) {
    if (/^(?:<{7,}|>{7,}) [0-9a-f]{40}/m.test((await target.repository.readFile(commit, path)) ?? ''))
      return path;
  }
  return undefined;
}

/** The checks, and then, only if they pass, the reviewer. */
async function verify(
  bench: Bench,
  candidate: Checkpoint['candidate'],
): Promise<{ evidence: Evidence; holds: Hold[] }> {
  const { holds, files, ...change } = candidate;
  const results = await bench.workspace.verify(candidate);
  const { baseWasGreen, start } = bench;
  const evidence: Evidence = { ...change, ...results, files: [...files], base: start.base, baseWasGreen };
  if (!results.checks.every(hasPassed)) {
    await requireNetwork(bench);
    return { evidence, holds: [...holds] };
  }

  const { agent, agrees, reason, weakensTests } = await askReviewer(bench, evidence);
  const doubt: Hold = {
    kind: 'weakened-tests',
    message: t('The reviewer thinks that it weakens the tests.'),
  };
  return {
    evidence: { ...evidence, review: { agent, agrees, reason } },
    holds: weakensTests ? [...holds, doubt] : [...holds],
  };
}

async function requireSetUp(found: Case, plan: Plan, baseChecks: readonly CheckResult[]): Promise<void> {
  const failed = baseChecks.find((check) => check.name === 'setup' && !hasPassed(check));
  if (!failed) return;
  await requireNetwork(found);
  if (plan.mayMendSetUp) return;
  const values = { project: found.project.code.path, command: failed.command };
  fail('project', t('Set-up failed in {{project}}: {{command}}', values), {
    fix: t('Read its output in Activity, mend the project’s settings, and choose Test project.'),
  });
}

/** A command that failed while the VPN was down proves nothing. This throws `unreachable` if so. */
async function requireNetwork({ project, issue, request, isFollowUp }: Case): Promise<void> {
  await (request || isFollowUp
    ? project.tracker.project(project.settings.project)
    : project.tracker.issue(issue));
}
