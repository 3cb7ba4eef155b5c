import { costsATurn } from '../../core/goals/budget.ts';
import type { Goal, Lease, Verdict } from '../../core/goals/goal.ts';
import { loopFor } from '../../core/goals/manifest.ts';
import { settle } from '../../core/goals/settle.ts';
import { StepResult } from '../../core/goals/steps.ts';
import { todoNamed } from '../../core/goals/todos.ts';
import { t } from '../../core/i18n/index.ts';
import { isTransient } from '../../core/problem.ts';
import { ItemReport, type Item, type Outcome } from '../../core/runs.ts';
import { findSecrets } from '../../core/text/secrets.ts';
import type { Context } from '../context.ts';
import { finishItem } from '../runs/finish-item.ts';
import { runNamed } from '../runs/record.ts';
import { scrub } from '../vault/scrub.ts';
import { endingOf } from './ending.ts';
import { saveGoal, type Entry } from './store.ts';
import { momentOf } from './views.ts';

const OUTCOMES: Partial<Record<Verdict, Outcome>> = {
  verified: 'verified',
  planned: 'planned',
  asked: 'skipped',
  looked: 'quiet',
  published: 'verified',
  interrupted: 'failed',
};

/** The fence is in the key, so each attempt is an item of its own, with its own evidence. */
export function itemFor(goal: Goal, { todo, fence }: Lease): Item {
  const { title } = todoNamed(goal, todo);
  return {
    key: `${todo}#${fence}`,
    revision: goal.branch,
    reference: `${goal.id}/${todo}`,
    title,
    confidential: false,
  };
}

/** Commits a step's evidence, the goal's progress, its quota and any writes, in one transaction. */
export function settleStep(
  context: Context,
  run: string,
  before: Goal,
  held: Lease,
  seen: StepResult,
): Promise<void> {
  const result = screened(context, seen);
  const { goal, verdict, why } = settle(before, held, result, momentOf(context));
  const item = itemFor(goal, held);
  const evidence = result.did === 'work' ? result.findings?.evidence : undefined;
  const problem = result.did === 'nothing' ? result.problem : undefined;
  const comesBack = problem && (isTransient(problem) || problem.kind === 'stopped');
  const report = ItemReport.parse({
    outcome: comesBack ? 'waiting' : (OUTCOMES[verdict] ?? 'unverified'),
    summary: why,
    problem,
    evidence,
    ...endingOf(before, goal, result),
  });
  const entry: Entry = {
    kind: 'result',
    text: why,
    verdict,
    step: held.step,
    todo: held.todo,
    fence: held.fence,
    run,
    item: item.key,
    commit: evidence?.commit,
    checks: evidence?.checks,
  };
  const tookTurn = Boolean(before.run?.tookTurn) || (costsATurn(held) && !problem);
  const ending = goal.phase === 'done' ? { run, item: item.key } : undefined;
  // A wait of days would otherwise bury the timeline in looks that found nothing.
  const isNews =
    verdict !== 'looked' || (result.did === 'look' && result.isMet) || runNamed(context, run).byHand;
  return finishItem(context, run, loopFor(goal), item, report, () => {
    saveGoal(context, { ...goal, run: { id: run, tookTurn }, ending }, ...(isNews ? [entry] : []));
  });
}

/** A worker knows only its own grant's secrets, so the diff is searched here for all the others. */
function screened({ vault }: Context, seen: StepResult): StepResult {
  const result = scrub(StepResult, seen, vault.known());
  const diff = seen.did === 'work' ? (seen.findings?.evidence.diff ?? '') : '';
  if (
    result.did !== 'work' ||
    !result.findings ||
    !findSecrets(diff, vault.known()).includes('stored secret')
  )
    return result;
  const holds = [{ kind: 'secret' as const, message: t('The change holds one of your stored secrets.') }];
  return { ...result, findings: { ...result.findings, holds } };
}
