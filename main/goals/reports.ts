import type { GoalEntry, ReportResult } from '../../core/api/goals.ts';
import { spend } from '../../core/goals/budget.ts';
import type { Lease } from '../../core/goals/goal.ts';
import { handIn, heldLease } from '../../core/goals/leases.ts';
import { Notes } from '../../core/goals/proposals.ts';
import { hasPassed } from '../../core/evidence.ts';
import { t } from '../../core/i18n/index.ts';
import { fail } from '../../core/problem.ts';
import { hasEnded } from '../../core/runs.ts';
import type { Context } from '../context.ts';
import { awaitRun } from '../runs/commands.ts';
import { scrub } from '../vault/scrub.ts';
import { requestTurn } from './commands.ts';
import { noteEndedRun } from './schedule.ts';
import { goalNamed, saveGoal } from './store.ts';
import { goalSummary, momentOf } from './views.ts';

// A client hands work in, and hears what Loop X made of it. The two are apart, so that it can ask again.

const ENTRIES_SEARCHED = 1000;

export function report(context: Context, id: string, fence: number, said: Notes, tokens: number): void {
  const moment = momentOf(context);
  const goal = goalNamed(context, id);
  const held = heldLease(goal, fence, undefined, moment.now);
  const notes = scrub(Notes, said, context.vault.known());
  saveGoal(context, spend(handIn(goal, held, { notes, holds: [] }, moment), moment, { tokens }));
}

/** Answers once the work has been judged, along with any acceptance checks that follow it, or has to wait. */
export async function verdictOn(context: Context, id: string, fence: number): Promise<ReportResult> {
  const leased = (): Lease | undefined => goalNamed(context, id).leases.find((held) => held.fence === fence);
  if (leased() && !leased()?.handIn)
    fail('conflict', t('Nothing has been reported under lease {{fence}}.', { fence }), {
      fix: t('Report the work first.'),
    });

  // A run that was under way may end without having come to this work, and then the next one does.
  while (leased()) {
    const run = requestTurn(context, id, 'client');
    if (!run || !hasEnded((await awaitRun(context, run.id)).status)) break;
  }
  const judgedBy = leased() ? undefined : resultsOf(context, id, fence)[0]?.run;
  if (judgedBy && context.ledger.runs.get(judgedBy)) await awaitRun(context, judgedBy);

  const results = leased() ? [] : resultsOf(context, id, fence);
  return {
    ...goalSummary(context, noteEndedRun(context, goalNamed(context, id))),
    verdict: results[0]?.verdict,
    results,
    output: failedOutput(context, results.at(-1)),
  };
}

/** The lease's last result, and then that of the acceptance checks if the same run came to them. */
function resultsOf({ ledger }: Context, id: string, fence: number): GoalEntry[] {
  const results = ledger.goals.entries(id, ENTRIES_SEARCHED).filter(({ kind }) => kind === 'result');
  const own =
    results.findLast((entry) => entry.fence === fence) ??
    fail('not-found', t('Loop X knows of no result under lease {{fence}}.', { fence }));
  const isAcceptance = ({ step, run, seq }: GoalEntry): boolean =>
    step === 'accept' && run === own.run && seq > own.seq;
  return [own, ...results.filter(isAcceptance)];
}

function failedOutput({ ledger }: Context, entry: GoalEntry | undefined): string | undefined {
  if (!entry?.run || !entry.item) return undefined;
  return ledger.evidence.get(entry.run, entry.item)?.checks.find((check) => !hasPassed(check))?.output;
}
