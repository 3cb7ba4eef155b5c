import { instant } from '../../core/basics.ts';
import { Digest } from '../../core/digest.ts';
import { plural, t } from '../../core/i18n/index.ts';
import { isTransient, type Problem, type ProblemKind } from '../../core/problem.ts';
import { today } from '../agents/usage.ts';
import { setAlerts } from '../alerts.ts';
import { noteCatchingUp } from '../backups/caution.ts';
import type { Context } from '../context.ts';
import { deliverIfDue } from '../effects/outbox.ts';
import { endWatch } from '../health/watchdog.ts';
import type { Batch } from '../ledger/batches.ts';
import { isWholeRun, type Run } from '../ledger/runs.ts';
import { kindNamed, titleOf } from '../loops/kinds.ts';
import { scrub } from '../vault/scrub.ts';
import { buildDigest, mayLeaveTheApp, troubleOf } from './digest.ts';
import { isHandled } from './pending.ts';
import { writeProgress } from './progress.ts';
import { changeRun, endWaiting, loopOf, releaseActiveItems, runNamed } from './record.ts';
import { itemResults, resultSentence, type ItemResult } from './result.ts';
import { journalForChannels, notifyAbout } from './tell.ts';

export type Ending =
  /** It went through its items, and they decide whether it is done or failed. */
  | { readonly how: 'finished' }
  | { readonly how: 'failed'; readonly problem: Problem }
  | { readonly how: 'stopped' | 'skipped'; readonly reason: string };

/** An item's problem of these kinds will meet the next item too, until the owner acts. */
const NEEDS_THE_OWNER: ReadonlySet<ProblemKind> = new Set([
  'signed-out',
  'forbidden',
  'project',
  'unsupported',
]);

/** Gives a run its one final outcome. The outcome, the digest and its journalled messages commit together. */
export function concludeRun(context: Context, id: string, ending: Ending, alongside?: () => void): Run {
  const { ledger, clock, log } = context;
  const messages = ledger.transaction(() => {
    releaseActiveItems(context, id);
    const items = itemResults(ledger, id);
    const outcome = outcomeOf(runNamed(context, id), items, ending);
    const run = changeRun(context, id, {
      ...outcome,
      endedAt: instant(clock.now()),
      waitingUntil: undefined,
    });
    endWaiting(context, run);
    if (run.status === 'done' && isWholeRun(run)) endWatch(context, run.loop);
    alongside?.();
    if (run.status !== 'skipped')
      ledger.days.update(today(context), run.loop, ({ runs }) => ({ runs: runs + 1 }));
    if (ending.how === 'finished' || ending.how === 'failed') raiseAlerts(context, run, items);
    else if (items.length === 0) return [];
    return report(context, run, items);
  });
  const run = runNamed(context, id);
  if (ending.how === 'finished') noteCatchingUp(context, run);
  log.info('run ended', { run: id, status: run.status, problem: run.problem?.kind });
  writeProgress(context, run.loop);
  for (const batch of messages) void deliverIfDue(context, batch);
  return run;
}

function outcomeOf(
  run: Run,
  items: readonly ItemResult[],
  ending: Ending,
): Pick<Run, 'status' | 'reason' | 'problem'> {
  if (ending.how === 'failed') {
    const { problem } = ending;
    const cause = mayLeaveTheApp(problem, items) ? problem.message : t('The details are in the app.');
    const reason =
      items.length > 0
        ? t('Could not finish. {{cause}}', { cause })
        : t('Could not look. {{cause}}', { cause });
    return { status: 'failed', reason, problem };
  }
  if (ending.how !== 'finished') return { status: ending.how, reason: ending.reason, problem: undefined };
  const failed = items.find(({ outcome, writes }) => outcome === 'failed' || writes?.state === 'stuck');
  return {
    status: failed ? 'failed' : 'done',
    reason: resultSentence(run, items),
    problem: failed?.problem ?? failed?.writes?.problem,
  };
}

function raiseAlerts(context: Context, run: Run, items: readonly ItemResult[]): void {
  // A question has no loop whose next run would clear the alert.
  if (run.question) return;
  const ofItems = new Set(
    items.flatMap(({ problem, writes }) => [problem?.message, writes?.problem?.message]),
  );
  const lasting = troubleOf(run, items).filter(
    (problem) =>
      !isTransient(problem) && (NEEDS_THE_OWNER.has(problem.kind) || !ofItems.has(problem.message)),
  );
  // A run for one address or errand says nothing about the rest of the loop, so it clears nothing.
  if (!isWholeRun(run) && lasting.length === 0) return;
  setAlerts(context, `loop/${run.loop}`, lasting, run.loop);
  if (isWholeRun(run)) setAlerts(context, `resting/${run.loop}`, restingProblems(context, run), run.loop);
}

function restingProblems({ ledger }: Context, { loop, resting = [] }: Run): Problem[] {
  if (resting.length === 0) return [];
  const references = resting.map((key) => ledger.handled.history(loop, key).at(-1)?.reference).join(', ');
  const message = plural(
    resting.length,
    '{{references}} failed three times, so Loop X leaves it alone.',
    '{{references}} failed three times each, so Loop X leaves them alone.',
    { references },
  );
  return [{ kind: 'stopped', message, fix: t('Retry the run in Activity, or add to the item.') }];
}

function report(context: Context, run: Run, items: readonly ItemResult[]): Batch[] {
  const { ledger, vault } = context;
  const loop = loopOf(context, run);
  const digest = scrub(Digest, buildDigest(loop ? titleOf(loop) : run.loop, run, items), vault.known());
  ledger.digests.put({ run: run.id, digest });

  const polls = loop !== undefined && kindNamed(loop.kind).polls;
  const isToldAlready = items.length > 0 && items.every(({ briefing }) => briefing);
  const trouble = troubleOf(run, items);
  const onlyTrouble = trouble.length > 0 && !run.byHand && !items.some(({ outcome }) => isHandled(outcome));
  if ((polls || isToldAlready || onlyTrouble) && !hasNewTrouble(context, run, trouble)) return [];
  // A problem that needs the owner has had its own notification, once.
  const isNews = ({ outcome, problem, briefing }: ItemResult): boolean =>
    (isHandled(outcome) && !briefing && !polls) ||
    (problem !== undefined && !NEEDS_THE_OWNER.has(problem.kind));
  if (items.some(isNews)) notifyAbout(context, run, digest);
  return journalForChannels(context, run, digest, 'digest');
}

/** A failure that the run before had too has been told, and stands on Today until it passes. */
function hasNewTrouble({ ledger }: Context, run: Run, trouble: readonly Problem[]): boolean {
  if (trouble.length === 0) return false;
  const before = ledger.runs.list({ loop: run.loop, status: ['done', 'failed'], before: run.id, limit: 1 });
  const told = before.flatMap((other) => troubleOf(other, itemResults(ledger, other.id)));
  return trouble.some(({ message }) => told.every((problem) => problem.message !== message));
}
